"""What every job is asked."""

from itertools import islice
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from lafz.common.slices import Steps
from lafz.errors import MAX_FAULTS, RequestError
from lafz.formats.prose import Prose

AUTO = "auto"


def _whole_characters(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(
            "holds half of a surrogate pair; cut text between characters, not UTF-16 units"
        ) from None
    return value


def _whole_words(words: list[str]) -> list[str]:
    _whole_characters("".join(words))
    return words


def size_of(words: list[str]) -> int:
    """Count a word list's characters. An empty word costs work too, so it counts as one."""
    return sum(map(len, words)) + words.count("")


Text = Annotated[str, AfterValidator(_whole_characters)]
Words = Annotated[list[str], Field(fail_fast=True), AfterValidator(_whole_words)]
TopK = Annotated[int, Field(ge=1, le=50, description="How many words to offer, up to 50.")]
AllowOffensive = Annotated[bool, Field(description="Offer offensive words too.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _with_few_unknown_fields(cls, given: Any) -> Any:
        """Keep only a few unknown fields. pydantic would build an error for each of thousands, and
        a refusal names only a few.
        """
        known = cls.model_fields
        if not isinstance(given, dict) or len(given) <= len(known) + MAX_FAULTS:
            return given
        unknown = islice((name for name in given if name not in known), MAX_FAULTS)
        return {name: given[name] for name in (*known, *unknown) if name in given}


class Request(Body):
    text: Text
    model: Text | None = Field(None, description="A loaded model's name.")

    @property
    def wanted_language(self) -> str:
        """The language of the model that should answer."""
        raise NotImplementedError

    @property
    def leaves_language_open(self) -> bool:
        return self.model is None and self.wanted_language.lower() == AUTO

    @property
    def task_name(self) -> str | None:
        """The task of the classifier that should answer, if one should."""
        return None

    def sizes(self) -> dict[str, int]:
        """Return the number of characters in each field that has a limit."""
        return {"text": len(self.text)}

    def check(self) -> None:
        """Raise a `RequestError` if no model could answer."""

    def document(self) -> Steps[Prose | None]:
        """The prose, if the text is a document that has a format."""
        yield from ()
        return None

    def language_sample(self) -> str:
        """The text that shows the language, if it is no document."""
        return self.text

    def caret(self, sample: str) -> int | None:
        """The position in the sample for which a word is wanted, if there is one."""
        return None


class LanguageRequest(Request):
    language: Text = Field(AUTO, description="A loaded model's language; auto detects it.")

    @property
    def wanted_language(self) -> str:
        return self.language


class PostRequest(LanguageRequest):
    """A request for a classifier, which reads emoji and signs too."""

    def check(self) -> None:
        if not self.text.strip():
            raise RequestError("no_words", "The text is empty.")
