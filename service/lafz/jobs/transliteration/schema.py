"""The request and its answer."""

from dataclasses import dataclass, field

import regex
from pydantic import ConfigDict, Field

from lafz.common.slices import Steps
from lafz.errors import RequestError
from lafz.formats import Format, read_prose
from lafz.formats.prose import Prose
from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import AUTO, AllowOffensive, Request, Text, TopK, Words, size_of
from lafz.jobs.warnings import AnswerWarning

_ROMAN = regex.compile(r"-latn(?=-|$)", regex.IGNORECASE)


class TransliterateRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "main ghar ja raha hoon!", "to": "hi"}]}
    )

    to: Text = Field(description="bn, hi or ur; or bn-Latn, hi-Latn or ur-Latn for the way back.")
    top_k: TopK = 5
    known_words: Words = Field([], description="Never converted.")
    keep_english: bool = Field(False, description="Leave English words in Latin letters.")
    keep_punctuation: bool = Field(False, description="Leave the marks of sentences as they are.")
    format: Format = Field("text", description="Only the document's prose is converted.")
    allow_offensive: AllowOffensive = False

    @property
    def wanted_language(self) -> str:
        return _ROMAN.sub("", self.to)

    @property
    def is_to_roman(self) -> bool:
        return self.wanted_language != self.to

    def sizes(self) -> dict[str, int]:
        return {"text": len(self.text), "known_words": size_of(self.known_words)}

    def document(self) -> Steps[Prose]:
        return read_prose(self.text, self.format)

    def check(self) -> None:
        if self.wanted_language.lower() == AUTO:
            raise RequestError(
                "language_needed", "`to` must name a language, such as hi or hi-Latn."
            )


@dataclass(frozen=True)
class Spelling:
    word: str
    score: float


@dataclass(frozen=True)
class TransliteratedWord:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    word: str
    start: int
    end: int
    suggestions: list[Spelling]


@dataclass(frozen=True)
class Transliteration:
    language: str
    model: str
    transliterated: str
    words: list[TransliteratedWord]
    warnings: list[AnswerWarning] = field(default_factory=list)
    skipped: list[LanguageSpan] = field(default_factory=list)
