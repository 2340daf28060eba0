"""The network's own chances for the next word."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.jobs.ngrams import UNSEEN_COUNT, Numbering
from lafz.runtime.cocnn import Cocnn
from lafz.text.forms import decompose
from lafz.text.rows import Keys
from lafz.text.tokens import LINE_START, UNKNOWN_ID

Rows = NDArray[np.integer]
Chances = NDArray[np.float64]

# A typed e-kar may still grow into an o-kar, but most keyboards have a key for the whole sign.
_UNFINISHED_LETTER_CHANCE = 0.1


@dataclass(frozen=True)
class Guess:
    rows: Rows  # of the lexicon, sorted: the completions or, with no prefix, the top words
    chances: Chances  # given the prefix, or else out of all tokens
    prefix_chance: float
    chances_of_others: Callable[[Rows], Chances] | None  # None where a prefix rules them out

    def admits(self, rows: Rows) -> NDArray[np.bool_]:
        return rows != ABSENT if self.chances_of_others else self._has(rows)

    def including(self, rows: Rows) -> Self:
        """`rows` are sorted, distinct and admitted."""
        if self.chances_of_others is None or not len(new := rows[~self._has(rows)]):
            return self
        places = self.rows.searchsorted(new)
        return replace(
            self,
            rows=np.insert(self.rows, places, new),
            chances=np.insert(self.chances, places, self.chances_of_others(new)),
        )

    def _has(self, rows: Rows) -> NDArray[np.bool_]:
        return np.equal(self.rows.take(self.rows.searchsorted(rows), mode="clip"), rows)


class Guesser:
    def __init__(self, network: Cocnn, lexicon: Lexicon, numbering: Numbering) -> None:
        self._network, self._lexicon = network, lexicon
        ids = numbering.of_rows[:-1]
        is_top = ids < numbering.top_size
        self._top_rows = np.flatnonzero(is_top)
        self._word_ids = np.where(is_top, ids, UNKNOWN_ID)
        # Words outside the top list share the network's one chance for them by frequency.
        counts = np.maximum(lexicon.counts[:-1], UNSEEN_COUNT)
        rare_total = max(network.top_counts[UNKNOWN_ID], counts[~is_top].sum(), 1)
        self._shares = np.where(is_top, 1.0, counts / rare_total)
        self._composed = [c for c in network.alphabet.characters if decompose(c) != c]

    def guess(self, keys: Keys, typed: str) -> Guess | None:
        """None if no word begins with `typed`, which is a key or empty."""
        rows, weights = self._completions(typed) if typed else (self._top_rows, np.ones(1))
        if not len(rows):
            return None
        context = [LINE_START, *keys][-self._network.context_words :]
        log_chances = self._network.log_probabilities(self._network.states([context])[:, -1])[0]

        def chances_of(some: Rows) -> Chances:
            top: Chances = np.exp(log_chances[self._word_ids[some]], dtype=float)
            return top * self._shares[some]

        chances = chances_of(rows) * weights
        if typed:
            return Guess(rows, chances / chances.sum(), chances.sum(), None)
        return Guess(rows, chances, 1.0, chances_of)

    def _completions(self, typed: str) -> tuple[Rows, Chances]:
        """The rows of the words that `typed` may become, and each one's weight."""
        last = decompose(typed[-1])
        grown = [c for c in self._composed if c != typed[-1] and decompose(c).startswith(last)]
        letters = sorted([typed[-1], *grown])
        parts = [self._lexicon.rows_starting(typed[:-1] + letter) for letter in letters]
        weights = [1.0 if letter == typed[-1] else _UNFINISHED_LETTER_CHANCE for letter in letters]
        return np.concatenate(parts), np.repeat(weights, [len(part) for part in parts])
