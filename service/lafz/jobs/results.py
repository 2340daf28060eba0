"""What the jobs answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prediction:
    word: str
    probability: float


@dataclass(frozen=True)
class NextWords:
    language: str
    model: str
    predictions: list[Prediction]


@dataclass(frozen=True)
class Suggestion:
    word: str
    score: float
    similarity: float


@dataclass(frozen=True)
class Misspelling:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    word: str
    start: int
    end: int
    applied: bool
    suggestions: list[Suggestion]


@dataclass(frozen=True)
class SpellCheck:
    language: str
    model: str
    corrected: str
    errors: list[Misspelling]


@dataclass(frozen=True)
class Classification:
    language: str
    task: str
    model: str
    label: str
    scores: dict[str, float]
    truncated: bool


Answer = NextWords | SpellCheck | Classification
