"""A span of text that may be wrong, and the probability of each hypothesis about it."""

from collections.abc import Sequence
from enum import Enum
from itertools import islice
from typing import NamedTuple, Self

from lafz.kernels import Struct, array_of, kernel, listed, unpacked, written
from lafz.text.tokens import Keys

# A suspect's hypotheses, in the order of a ranker's rows.
AS_TYPED = 0
NOT_FOUND = 1  # it is wrong, and the word that was meant is not among the candidates
FIRST_CANDIDATE = 2

WORTH_A_LOOK = 0.01  # a known word less likely than this to be wrong is not read in context

_measure, _write = kernel("measure_hypotheses"), kernel("write_hypotheses")
_bytes, _numbers = array_of("char"), array_of("double")


class Suspicion(Enum):
    RARE_WORD = "rare_word"
    LISTED = "listed"  # a word in the list of corrections
    REAL_WORD = "real_word"  # a common word that does not fit
    SPLIT = "split"  # two words that may be one


class Candidates(NamedTuple):
    """The typed text and what it may stand for. A space parts the words of a two-word entry."""

    typed: str
    keys: list[str]
    similarities: list[float]  # NaN where none has been needed yet

    @property
    def hypotheses(self) -> list[str]:
        return [self.typed] * FIRST_CANDIDATE + self.keys

    def hypothesis_of(self, meant: str) -> int:
        return self.hypotheses.index(meant) if meant in self.hypotheses else NOT_FOUND


class Suspect(NamedTuple):
    position: int  # the index of its first token
    candidates: Candidates
    probabilities: Sequence[float]  # one for each hypothesis
    suspicion: Suspicion = Suspicion.RARE_WORD
    always_flagged: bool = False

    @classmethod
    def read(cls, position: int, hypotheses: Struct, suspicion: Suspicion) -> Self:
        """Copy a suspect out of the kernels' `Hypotheses`."""
        count, size = hypotheses.size, _measure(hypotheses)
        _write(
            hypotheses, keys := _bytes(size), odds := _numbers(count), cosines := _numbers(count)
        )
        typed, _, *others = unpacked(written(keys, size))
        candidates = Candidates(typed, others, listed(cosines, count)[FIRST_CANDIDATE:])
        return cls(position, candidates, listed(odds, count), suspicion, hypotheses.always_flagged)

    def at(self, position: int) -> "Suspect":
        return Suspect(position, *self[1:])

    @property
    def end(self) -> int:
        return self.position + 1 + (self.suspicion is Suspicion.SPLIT)

    @property
    def error_probability(self) -> float:
        return 1 - self.probabilities[AS_TYPED]

    @property
    def best_probability(self) -> float:
        return max(self.probabilities[FIRST_CANDIDATE:], default=0.0)

    @property
    def best_candidate(self) -> str:
        offered = self.probabilities[FIRST_CANDIDATE:]
        return self.candidates.keys[offered.index(max(offered))]


def is_worth_a_look(hypotheses: Struct) -> bool:
    return bool(hypotheses.always_flagged or hypotheses.error_probability >= WORTH_A_LOOK)


def is_one_word(keys: Keys) -> bool:
    return len(list(islice((key for key in keys if key[0].isalpha()), 2))) == 1
