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

    def fit(self, keys: Keys, start: int, end: int, choices: Keys) -> NDArray[np.float64]:
        """For each choice in place of `start:end`, the log-odds from the words before and after.

        Frequency is divided out, since the ranker has counted it already.
        """
        before = list(keys[max(0, start - _WORDS_BEFORE) : start])
        after = list(keys[end : end + _WORDS_AFTER])
        fit = np.zeros((len(choices), 2))
        if not before and not after:
            return fit
        # A text may begin in mid-sentence, so its start says nothing about its first word.
        lead, phrases = before or [LINE_START], [choice.split(" ") for choice in choices]
        rows = [[*lead, *words, *after[:-1]] for words in phrases if after]
        states = self._network.last_states([lead, *rows], max(1, len(after)))
        states = np.vstack([states[0, -1], *states[1:]])
        # The first state is asked about every choice, and each of the others about one word.
        ids = self._network.word_ids([*(words[0] for words in phrases), *after * len(choices)])
        owners = np.arange(1 - len(choices), len(states)).clip(min=0)
        lifts = self._network.read_out(states, owners, ids).asked - self._log_frequencies[ids]
        fit[:, 0] = lifts[: len(choices)] if before else 0
        fit[:, 1] = lifts[len(choices) :].reshape(len(choices), -1).sum(1)
        return fit
