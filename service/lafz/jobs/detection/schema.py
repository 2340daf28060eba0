"""The request and its answer."""

from dataclasses import dataclass, field
from typing import Self

from pydantic import ConfigDict, PrivateAttr

from lafz.bundles.manifest import SEVERAL_LANGUAGES
from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import Request
from lafz.jobs.warnings import AnswerWarning
from lafz.text.passages import Passage


class DetectLanguageRequest(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "ami kal office jabo"}]})

    _passages: tuple[Passage, ...] = PrivateAttr(())

    @property
    def wanted_language(self) -> str:
        return SEVERAL_LANGUAGES

    @property
    def passages(self) -> tuple[Passage, ...]:
        """As the engine found them. No caller can give them."""
        return self._passages

    def with_passages(self, passages: list[Passage]) -> Self:
        copy = self.model_copy()
        copy._passages = tuple(passages)
        return copy


@dataclass(frozen=True)
class DetectedWord:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    word: str
    start: int
    end: int
    language: str


@dataclass(frozen=True)
class Detection:
    language: str
    model: str
    scores: dict[str, float]
    words: list[DetectedWord]
    warnings: list[AnswerWarning] = field(default_factory=list)
    passages: list[LanguageSpan] = field(default_factory=list)
