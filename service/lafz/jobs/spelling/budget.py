"""The most work that one text may have. It is counted and not timed, so answers are repeatable."""

import math
from collections.abc import Sequence
from typing import TypeVar

from lafz.errors import answer_too_large
from lafz.jobs.warnings import AnswerWarning

Item = TypeVar("Item")

# For each 100,000 characters, or part of that. Real text, also careless text, needs less.
_CHARACTERS = 100_000
_WORDS_RANKED = 10_000
_SUSPECTS_IN_CONTEXT = 8000
_SUGGESTIONS = 150_000


class Budget:
    def __init__(self, characters: int) -> None:
        self._scale = max(1, math.ceil(characters / _CHARACTERS))
        self._suggestions = 0
        self.warnings: list[AnswerWarning] = []

    def to_rank(self, words: Sequence[Item]) -> Sequence[Item]:
        return self._first(
            words, _WORDS_RANKED, "different rare words; later ones got no suggestions"
        )

    def to_read_in_context(self, suspects: Sequence[Item]) -> Sequence[Item]:
        return self._first(
            suspects, _SUSPECTS_IN_CONTEXT, "suspect words; later ones got no context"
        )

    def count_suggestions(self, count: int) -> None:
        self._suggestions += count
        if self._suggestions > (most := self._scale * _SUGGESTIONS):
            raise answer_too_large(f"{most:,} suggestions")

    def _first(self, items: Sequence[Item], most: int, what: str) -> Sequence[Item]:
        if len(items) > (most := most * self._scale):
            detail = f"The text has over {most:,} {what}. Send it in parts."
            self.warnings.append(AnswerWarning("work_limited", detail))
        return items[:most]
