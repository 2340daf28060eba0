"""How well a word fits its neighbours, by the language model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.slices import finish
from lafz.runtime.components import Components
from lafz.text.tokens import LINE_START, Keys

_WORDS_AFTER = 2


class Gap(NamedTuple):
    keys: Keys  # of the whole text
    start: int
    end: int
    choices: Keys  # the words that could replace the tokens `start:end`


class NetworkFit:
    def __init__(self, components: Components, words_before: int) -> None:
        self._words_before = words_before
        self._network, self._vocabulary = components.language_model, components.vocabulary
        counts = self._vocabulary.top_counts + 1
        self._log_frequencies = np.log(counts / counts.sum())

    def __call__(self, gaps: Sequence[Gap]) -> Floats:
        """Score each choice of each gap: log-odds from the words before, and from the words after.

        Frequency is divided out, since the word ranker has counted it already.
        """
        rows: dict[tuple[str, ...], int] = {}
        asked: list[tuple[int, str, int]] = []  # a row, a word after it, and a cell of the result
        cell = 0
        for keys, start, end, choices in gaps:
            before = tuple(keys[max(0, start - self._words_before) : start])
            for choice in choices:
                words = choice.split(" ")
                # A text may begin in mid-sentence, so its start says nothing about its first word.
                if before:
                    asked.append((rows.setdefault(before, len(rows)), words[0], cell))
                row = (*(before or [LINE_START]), *words)
                for word in keys[end : end + _WORDS_AFTER]:
                    asked.append((rows.setdefault(row, len(rows)), word, cell + 1))
                    row += (word,)
                cell += 2
        if not asked:
            return np.zeros((cell // 2, 2), np.float32)
        readers, targets, owners = zip(*sorted(asked), strict=True)
        ids = self._vocabulary.top_ids(targets)
        scores = self._network.scores(
            finish(self._network.states(list(rows))), np.array(readers), ids
        )
        lifts = scores - self._log_frequencies[ids]
        return np.bincount(owners, lifts, cell).astype(np.float32).reshape(-1, 2)
