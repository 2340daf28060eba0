"""The request and its answer."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import ConfigDict, Field

from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import PostRequest, Words, size_of
from lafz.jobs.warnings import AnswerWarning
from lafz.text.categories import CATEGORIES, Category

TASK = "hate"
USUAL_THRESHOLD = 0.5

Threshold = Annotated[float, Field(ge=0, le=1)]


class ModerateRequest(PostRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "chup kar gadhe"}]})

    threshold: Threshold | dict[Category, Threshold] = Field(
        USUAL_THRESHOLD, description="One for all categories, or one for each."
    )
    allowed_words: Words = Field([], description="Words and phrases that are never abuse here.")
    blocked_words: Words = Field([], description="Words and phrases that are always flagged.")

    @property
    def task_name(self) -> str:
        return TASK

    @property
    def thresholds(self) -> list[float]:
        """One for each category, in order."""
        if isinstance(self.threshold, dict):
            return [self.threshold.get(name, USUAL_THRESHOLD) for name in CATEGORIES]
        return [self.threshold] * len(CATEGORIES)

    def sizes(self) -> dict[str, int]:
        lists = {"allowed_words": self.allowed_words, "blocked_words": self.blocked_words}
        return super().sizes() | {name: size_of(words) for name, words in lists.items()}


@dataclass(frozen=True, order=True)
class HarmfulSpan:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    start: int
    end: int
    category: str


@dataclass(frozen=True)
class Moderation:
    """`score` is the probability that the text is abusive. Self-harm is no abuse."""

    language: str
    model: str
    flagged: bool
    score: float
    scores: dict[str, float]
    categories: list[str]
    spans: list[HarmfulSpan]
    masked: str
    skipped: list[LanguageSpan]
    warnings: list[AnswerWarning]


class Found(NamedTuple):
    """What one model finds in its part of a post."""

    probabilities: list[float]  # of abuse, and then of each category
    spans: list[HarmfulSpan]
