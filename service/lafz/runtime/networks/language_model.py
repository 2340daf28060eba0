"""All that a job may ask of a language model."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, Ids
from lafz.common.slices import Steps

TopIds = NDArray[np.int32]


class LogProbabilities(NamedTuple):
    asked: Floats
    best: Floats  # in order, with a row for each state
    best_ids: TopIds


class LanguageModel(Protocol):
    context_words: int  # how many of the last words a state depends on

    def states(self, rows: bytes) -> Steps[Floats]:
        """Return the state after each of the `packed_rows`.

        No row may be empty. Rows with a common prefix share work.
        """

    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        """Return a cheaper approximation of what `read_out` gives for these ids."""

    def read_out(
        self, states: Floats, owners: Ids, ids: TopIds, count: int = 0
    ) -> LogProbabilities:
        """Return the log probability of each top id, and each state's `count` likeliest words.

        `owners` has the index of each id's state, in sorted order. The search for the likeliest
        words may leave out the rarer top words.
        """
