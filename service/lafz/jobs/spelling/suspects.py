"""A span of text that may be wrong, and the probability of each hypothesis about it."""

import math
from enum import Enum
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats
from lafz.text.tokens import Keys

# A suspect's hypotheses, in the order of a ranker's rows.
AS_TYPED = 0
NOT_FOUND = 1  # it is wrong, and the word that was meant is not among the candidates
FIRST_CANDIDATE = 2

IMPOSSIBLE = -12.0  # the logit of a hypothesis that a kind of suspect does not have

WORTH_A_LOOK = 0.01  # a known word less likely than this to be wrong is not read in context


class Suspicion(Enum):
    RARE_WORD = "rare_word"
    LISTED = "listed"  # a word in the list of corrections
    REAL_WORD = "real_word"  # a common word that does not fit
    SPLIT = "split"  # two words that may be one


class Candidates(NamedTuple):
    """The typed text and what it may stand for. A space parts the words of a two-word entry."""

    typed: str
    keys: list[str]
    similarities: Floats  # NaN where none has been needed yet

    @property
    def hypotheses(self) -> list[str]:
        return [self.typed] * FIRST_CANDIDATE + self.keys

    def hypothesis_of(self, meant: str) -> int:
        return self.hypotheses.index(meant) if meant in self.hypotheses else NOT_FOUND


class Suspect(NamedTuple):
    position: int  # the index of its first token
    candidates: Candidates
    log_probabilities: NDArray[np.float64]  # one for each hypothesis
    suspicion: Suspicion = Suspicion.RARE_WORD
    always_flagged: bool = False

    def at(self, position: int) -> "Suspect":
        return Suspect(position, *self[1:])

    @property
    def end(self) -> int:
        return self.position + 1 + (self.suspicion is Suspicion.SPLIT)

    @property
    def error_probability(self) -> float:
        return 1 - math.exp(self.log_probabilities.item(AS_TYPED))

    @property
    def candidate_probabilities(self) -> NDArray[np.float64]:
        return np.exp(self.log_probabilities[FIRST_CANDIDATE:])

    @property
    def best_probability(self) -> float:
        return math.exp(max(self.log_probabilities.tolist()[FIRST_CANDIDATE:], default=-math.inf))

    @property
    def best_candidate(self) -> str:
        return self.candidates.keys[int(self.log_probabilities[FIRST_CANDIDATE:].argmax())]

    @property
    def is_worth_a_look(self) -> bool:
        return self.always_flagged or self.error_probability >= WORTH_A_LOOK


def is_one_word(keys: Keys) -> bool:
    return len(list(islice((key for key in keys if key[0].isalpha()), 2))) == 1
