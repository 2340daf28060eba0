"""The request and its answer."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, Field

from lafz.errors import RequestError
from lafz.jobs.assignment import LanguageSpan
from lafz.jobs.request import LanguageRequest, Text
from lafz.jobs.warnings import AnswerWarning
from lafz.text.scripts import scripts_of


class ClassifyRequest(LanguageRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "bohat acha mobile hai", "task": "sentiment"}]}
    )

    task: Text = "sentiment"
    explain: bool = Field(False, description="Give the words that most moved the answer.")

    def check(self) -> None:
        if not scripts_of(self.text):
            raise RequestError("no_words", "The text has no word to classify.")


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
