"""What a check finds.

HTTP, LanguageTool's protocol and the command only format findings. So a new kind of check, such as
one of grammar, is a `Checker` in the list of `job.py`, and needs no change to them.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lafz.jobs.warnings import AnswerWarning

FindingKind = Literal["misspelling", "confusion", "spacing", "punctuation", "style", "unknown"]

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


class CheckedText(NamedTuple):
    """What a checker finds in one text of plain prose."""

    findings: list[Finding]
    warnings: list[AnswerWarning]
