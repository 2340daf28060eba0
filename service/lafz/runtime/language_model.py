"""All that a job may ask of a language model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats
from lafz.text.tokens import Keys

Indexes = NDArray[np.integer]


class LogChances(NamedTuple):
    asked: Floats
    best: Floats  # in order, with a row for each state
    best_ids: Indexes


class LanguageModel(Protocol):
    context_words: int  # that a state depends on

    def states(self, rows: Sequence[Keys], count: int) -> Floats:
        """The states after each row's last `count` tokens. Those before its start mean nothing."""

    def scores(self, states: Floats, owners: Indexes, ids: Indexes) -> Floats:
        """Near to what `read_out` gives for the ids, and cheaper."""

    def read_out(self, states: Floats, owners: Indexes, ids: Indexes, count: int = 0) -> LogChances:
        """Of each top id after its owner's state, and of each state's `count` likeliest words.

        `owners` are sorted.
        """
