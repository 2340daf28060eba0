"""The request and its answer."""

from dataclasses import dataclass, field

from pydantic import ConfigDict

from lafz.errors import RequestError
from lafz.jobs.request import Request, Text
from lafz.jobs.warnings import AnswerWarning
from lafz.text.scripts import letters_by_script


class ClassifyRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "bohat acha mobile hai", "task": "sentiment"}]}
    )

    task: Text = "sentiment"

    def check(self) -> None:
        if not letters_by_script(self.text):
            raise RequestError("no_words", "The text has no word to classify.")


@dataclass(frozen=True)
class Classification:
    language: str
    task: str
    model: str
    label: str
    scores: dict[str, float]
    truncated: bool
    warnings: list[AnswerWarning] = field(default_factory=list)
