"""How well a word fits its neighbours, by the language model."""

import numpy as np
from numpy.typing import NDArray

from lafz.runtime.cocnn import Cocnn
from lafz.text.rows import Keys
from lafz.text.tokens import LINE_START

_WORDS_BEFORE = 6
_WORDS_AFTER = 2


class ContextReader:
    def __init__(self, network: Cocnn) -> None:
        self._network = network
        counts = network.top_counts + 1
        self._log_frequencies = np.log(counts / counts.sum())

    def fit(self, keys: Keys, position: int, choices: Keys) -> NDArray[np.float64]:
        """For each choice at `position`, the log-odds from the words before and the words after.

        Frequency is divided out, since the ranker has counted it already.
        """
        before = list(keys[max(0, position - _WORDS_BEFORE) : position])
        after = list(keys[position + 1 : position + 1 + _WORDS_AFTER])
        fit = np.zeros((len(choices), 2))
        # A text may begin in mid-sentence, so its start says nothing about its first word.
        lead = before or [LINE_START]
        states = self._network.states([[*lead, choice, *after[:-1]] for choice in choices])
        following = states[:, len(lead) : len(lead) + len(after)]
        log_chances = self._network.log_probabilities(
            np.vstack([states[0, len(lead) - 1], following.reshape(-1, states.shape[-1])])
        )
        if before:
            ids = self._network.word_ids(choices)
            fit[:, 0] = log_chances[0, ids] - self._log_frequencies[ids]
        if after:
            ids = np.tile(self._network.word_ids(after), len(choices))
            fit[:, 1] = log_chances[1 + np.arange(len(ids)), ids].reshape(len(choices), -1).sum(1)
        return fit
