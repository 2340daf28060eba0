"""The request and its answer."""

from dataclasses import dataclass, field

import regex
from pydantic import ConfigDict, Field

from lafz.errors import RequestError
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
    allow_offensive: AllowOffensive = False

    @property
    def wanted_language(self) -> str:
        return _ROMAN.sub("", self.to)

    @property
    def is_to_roman(self) -> bool:
        return self.wanted_language != self.to

    def sizes(self) -> dict[str, int]:
        return {"text": len(self.text), "known_words": size_of(self.known_words)}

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


def with_spellings(text: str, words: list[TransliteratedWord]) -> str:
    """Replace each word with its first spelling."""
    ends = [0, *(word.end for word in words)]
    parts = (
        text[end : word.start] + word.suggestions[0].word
        for end, word in zip(ends, words, strict=False)
    )
    return "".join(parts) + text[ends[-1] :]
