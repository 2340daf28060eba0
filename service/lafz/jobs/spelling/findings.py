"""What a check finds. HTTP, the command and the language server only format findings."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from lafz.jobs.warnings import AnswerWarning
from lafz.languages.language import Rule

FindingKind = Literal[
    "misspelling",
    "confusion",
    "spacing",
    "punctuation",
    "style",
    "unknown",
    "grammar",
    "repetition",
]

SPELLING_RULE = "spelling"
SPELLING_MESSAGES: dict[FindingKind, str] = {
    "misspelling": "This word may be misspelt.",
    "confusion": "This is a real word, but another one fits here better.",
    "spacing": "A space may be missing or in the wrong place.",
    "punctuation": "This visarga may stand for a colon.",
    "style": "This is an older or regional spelling.",
    "unknown": "This word is unknown.",
}


@dataclass(frozen=True)
class Suggestion:
    """A replacement for the whole span of a finding."""

    word: str
    score: float
    similarity: float


@dataclass(frozen=True)
class Finding:
    """`start` and `end` count code points in the text as it was given; `end` is exclusive."""

    word: str
    start: int
    end: int
    applied: bool  # whether the first suggestion is a safe fix
    suggestions: list[Suggestion]
    kind: FindingKind = "misspelling"
    confidence: float = 1.0  # the probability that the text is wrong here
    rule: str = SPELLING_RULE
    message: str = SPELLING_MESSAGES["misspelling"]

    def moved(self, distance: int) -> Self:
        return replace(self, start=self.start + distance, end=self.end + distance)


def finding_of(
    name: str,
    rule: Rule,
    text: str,
    start: int,
    end: int,
    replacement: str,
    confidence: float = 1.0,
    is_safe: bool = False,
) -> Finding:
    suggestions = [Suggestion(replacement, confidence, similarity=0.0)]
    return Finding(
        text[start:end], start, end, is_safe, suggestions, rule.kind, confidence, name, rule.message
    )


class CheckedText(NamedTuple):
    """What a checker finds in one text of plain prose."""

    findings: list[Finding]
    warnings: list[AnswerWarning]
