"""What an answer says of its own limits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AnswerWarning:
    """`code` is stable; the wording is not."""

    code: str
    detail: str
