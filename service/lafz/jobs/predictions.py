"""The answer of the jobs that offer words."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lafz.jobs.warnings import AnswerWarning


@dataclass(frozen=True)
class Prediction:
    word: str
    probability: float


@dataclass(frozen=True)
class NextWords:
    language: str
    model: str
    predictions: list[Prediction]
    warnings: list[AnswerWarning] = field(default_factory=list)


def prediction_lines(answer: NextWords) -> Iterator[str]:
    return (f"{offer.word}\t{offer.probability:.3f}" for offer in answer.predictions)
