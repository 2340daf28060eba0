"""How well a word fits its neighbours, by the language model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.runtime.components import Components
from lafz.text.tokens import LINE_START, Keys

_WORDS_AFTER = 2


class Gap(NamedTuple):
    start: int
    end: int
    choices: Keys  # for the place of the tokens `start:end`


class NetworkFit:
    def __init__(self, components: Components, words_before: int) -> None:
        self._words_before = words_before
        self._network, self._vocabulary = components.language_model, components.vocabulary
        counts = self._vocabulary.top_counts + 1
        self._log_frequencies = np.log(counts / counts.sum())

    def __call__(self, keys: Keys, gaps: Sequence[Gap]) -> NDArray[np.float64]:
        """For each choice of each gap, the log-odds from the words before and from those after.

        Frequency is divided out, since the word ranker has counted it already.
        """
        rows: list[Keys] = []
        asked: list[tuple[int, str, int]] = []  # a state, a word after it, and a cell of the result
        cell = 0
        for start, end, choices in gaps:
            before = keys[max(0, start - self._words_before) : start]
            after = keys[end : end + _WORDS_AFTER]
            phrases = [choice.split(" ") for choice in choices]
            cells = range(cell, cell := cell + 2 * len(choices), 2)
            # A text may begin in mid-sentence, so its start says nothing about its first word.
            if before:
                rows.append(before)
                last = _WORDS_AFTER * len(rows) - 1
                asked += [(last, words[0], at) for words, at in zip(phrases, cells, strict=True)]
            for words, at in zip(phrases, cells, strict=True) if after else ():
                rows.append([*(before or [LINE_START]), *words, *after[:-1]])
                first = _WORDS_AFTER * len(rows) - len(after)
                asked += [(state, word, at + 1) for state, word in enumerate(after, first)]
        if not asked:
            return np.zeros((cell // 2, 2))
        places, targets, owners = zip(*asked, strict=True)
        used, readers = np.unique(places, return_inverse=True)
        states = np.concatenate(self._network.states(rows, _WORDS_AFTER))[used]
        ids = self._vocabulary.top_ids(targets)
        lifts = self._network.scores(states, readers, ids) - self._log_frequencies[ids]
        return np.bincount(owners, lifts, cell).astype(float).reshape(-1, 2)
