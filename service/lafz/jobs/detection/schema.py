"""The request and its answer."""

from dataclasses import dataclass, field

from pydantic import ConfigDict

from lafz.bundles.manifest import SEVERAL_LANGUAGES
from lafz.jobs.request import Request
from lafz.jobs.warnings import AnswerWarning


class DetectLanguageRequest(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "ami kal office jabo"}]})

    @property
    def wanted_language(self) -> str:
        return SEVERAL_LANGUAGES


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
