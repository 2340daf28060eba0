"""What the jobs are asked, and the rules that a request must meet."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from lafz.jobs.spelling.checker import Method

AUTO = "auto"
MASK = "[MASK]"


def _whole_characters(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(
            "holds half of a surrogate pair; cut text between characters, not UTF-16 units"
        ) from None
    return value


Text = Annotated[str, AfterValidator(_whole_characters)]
TopK = Annotated[int, Field(ge=1, le=50)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    text: Text
    language: Text = Field(AUTO, description="A language of `GET /models`, or `auto`.")
    model: Text | None = Field(None, description="A name of `GET /models`.")


class PredictNextRequest(_Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "आप कैसे", "prefix": "ह", "top_k": 3}]}
    )

    text: Text = Field("", description="The finished words.")
    prefix: Text = Field("", description="What has been typed of the next word.")
    top_k: TopK = 5
    allow_offensive: bool = False


class SpellcheckRequest(_Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "আমি হাস্পাতালে যাব।"}]})

    method: Method = "hybrid"
    context: bool = Field(True, description="Whether neighbouring words count.")
    top_k: TopK = 5
    known_words: list[Text] = Field(
        [], fail_fast=True, description="Never flagged, and offered as suggestions."
    )
    allow_offensive: bool = False


class FillMaskRequest(_Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "main school ja [MASK] hoon"}]}
    )

    text: Text = Field(description=f"With exactly one `{MASK}`, in the place of a word.")
    top_k: TopK = 5
    allow_offensive: bool = False


class ClassifyRequest(_Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "bohat acha mobile hai", "task": "sentiment"}]}
    )

    task: Text = "sentiment"


Request = PredictNextRequest | SpellcheckRequest | ClassifyRequest | FillMaskRequest


def field_sizes(request: Request) -> dict[str, int]:
    """The characters of each field that has a limit."""
    sizes = {"text": len(request.text)}
    if isinstance(request, PredictNextRequest):
        sizes["prefix"] = len(request.prefix.strip())
    elif isinstance(request, SpellcheckRequest):
        sizes["known_words"] = sum(map(len, request.known_words))
    return sizes
