"""Decide which suspects to flag."""

from collections.abc import Container, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, Self

from lafz.common.slices import Steps, gather, select
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import SpellingConfig
from lafz.jobs.spelling.suspects import Suspect, Suspicion

_LIKELIER_THAN_NOT = 0.5  # what it takes to flag two words that may be one
_CUT_ABOVE = 0.3  # nearly any name can be cut into two words
# Whoever sends one word alone asks for its suggestions, so a far weaker one is worth giving.
_SUGGEST_ABOVE_ALONE = 0.03


def least_doubts(config: SpellingConfig) -> dict[Suspicion, float]:
    """Return the probability of error that each kind of suspect must pass to be flagged."""
    return {
        Suspicion.RARE_WORD: config.flag_above,
        Suspicion.REAL_WORD: min(config.confused_above, config.common_above),
        Suspicion.SPLIT: _LIKELIER_THAN_NOT,
    }


class Limits(NamedTuple):
    flag_above: float
    suggest_above: float
    confused_above: float = _LIKELIER_THAN_NOT
    common_above: float = _LIKELIER_THAN_NOT
    confused: Container[tuple[str, str]] = ()
    strict: bool = False
    is_one_word: bool = False

    @classmethod
    def of(cls, config: SpellingConfig, rules: Rules, strict: bool, is_one_word: bool) -> Self:
        least = _SUGGEST_ABOVE_ALONE if is_one_word else config.suggest_above
        probabilities = config.flag_above, least, config.confused_above, config.common_above
        return cls(*probabilities, rules.confused, strict, is_one_word)

    def is_doubtful(self, suspect: Suspect) -> bool:
        least = _LIKELIER_THAN_NOT
        if suspect.suspicion is Suspicion.RARE_WORD:
            least = self.flag_above
        elif suspect.suspicion is Suspicion.REAL_WORD:
            least = self.confused_above if self._is_confused(suspect) else self.common_above
        return suspect.always_flagged or suspect.error_probability > least

    def is_flagged(self, suspect: Suspect) -> bool:
        return self.is_doubtful(suspect) and (self.strict or self.has_correction(suspect))

    def has_correction(self, suspect: Suspect) -> bool:
        if (probability := suspect.best_probability) <= self.suggest_above:
            return False
        return self.is_one_word or probability > _CUT_ABOVE or " " not in suspect.best_candidate

    def _is_confused(self, suspect: Suspect) -> bool:
        typed, keys, _ = suspect.candidates
        return bool(keys) and (typed, suspect.best_candidate) in self.confused


def flagged(suspects: Sequence[Suspect], limits: Limits) -> Steps[list[Suspect]]:
    """Choose the suspects to flag, in order. Where two overlap, a join wins over a single word."""
    suspects = yield from select(suspects, limits.is_flagged)
    if len(suspects) < 2:
        return suspects
    ranked = yield from gather(
        (suspect.position - suspect.end, -suspect.error_probability, index)
        for index, suspect in enumerate(suspects)
    )
    kept = yield from gather(_apart(suspects[index] for *_, index in sorted(ranked)))
    return sorted(kept, key=attrgetter("position"))


def _apart(suspects: Iterable[Suspect]) -> Iterator[Suspect]:
    taken: set[int] = set()
    for suspect in suspects:
        if taken.isdisjoint(span := range(suspect.position, suspect.end)):
            taken.update(span)
            yield suspect
