"""What every job is asked."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

AUTO = "auto"


def _whole_characters(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(
            "holds half of a surrogate pair; cut text between characters, not UTF-16 units"
        ) from None
    return value


Text = Annotated[str, AfterValidator(_whole_characters)]
TopK = Annotated[int, Field(ge=1, le=50, description="How many words to offer, up to 50.")]
AllowOffensive = Annotated[bool, Field(description="Offer offensive words too.")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    text: Text
    language: Text = Field(AUTO, description="A loaded model's language; auto goes by the script.")
    model: Text | None = Field(None, description="A loaded model's name.")

    @property
    def leaves_language_open(self) -> bool:
        return self.model is None and self.language.lower() == AUTO

    def sizes(self) -> dict[str, int]:
        """The characters of each field that has a limit."""
        return {"text": len(self.text)}

    def check(self) -> None:
        """Raises a `RequestError` if no model could answer."""

    def language_sample(self) -> str:
        """The text that shows the language."""
        return self.text
