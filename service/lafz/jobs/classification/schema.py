"""The request and its answer."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, Field

from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import PostRequest, Text
from lafz.jobs.warnings import AnswerWarning

USUAL_TASK = "sentiment"


class ClassifyRequest(PostRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "bohat acha mobile hai", "task": "sentiment"}]}
    )

    task: Text = USUAL_TASK
    explain: bool = Field(False, description="Give the words that most moved the answer.")

    @property
    def task_name(self) -> str:
        return self.task


@dataclass(frozen=True)
class Evidence:
    """`weight` is what the word adds to the log-odds of the label."""

    word: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Classification:
    language: str
    task: str
    model: str
    label: str
    scores: dict[str, float]
    truncated: bool
    warnings: list[AnswerWarning] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    skipped: list[LanguageSpan] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # all that hold; one, unless multi-label
