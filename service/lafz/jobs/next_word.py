"""Predict the next word, or complete the one being typed."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.jobs.arrays import best_first
from lafz.jobs.repeats import Repeats
from lafz.jobs.results import Prediction
from lafz.runtime.cocnn import Cocnn
from lafz.text.forms import decompose, match_capitals, normalise
from lafz.text.rows import Keys
from lafz.text.tokens import LINE_START, LONGEST_WORD, UNKNOWN_ID

_UNSEEN_COUNT = 0.3  # for a word that only a word list has
# A typed e-kar may still grow into an o-kar, but most keyboards have a key for the whole sign.
_UNFINISHED_LETTER_CHANCE = 0.1


class NextWordPredictor:
    def __init__(self, network: Cocnn, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        rows = lexicon.rows(network.top_words)
        ids = np.flatnonzero(rows != ABSENT)  # leaves out signs, classes and other scripts
        self._top_rows = rows[ids]
        self._word_ids = np.full(len(lexicon.words), UNKNOWN_ID)
        self._word_ids[self._top_rows] = ids
        # Words outside the top list share the network's one chance for them by frequency.
        counts = np.maximum(lexicon.counts[:-1], _UNSEEN_COUNT)
        rare_total = max(network.top_counts[UNKNOWN_ID], counts[self._word_ids == UNKNOWN_ID].sum())
        self._shares = np.where(self._word_ids == UNKNOWN_ID, counts / max(rare_total, 1), 1.0)
        self._corpus_size = int(lexicon.counts.sum())
        self._is_offensive = np.zeros(len(lexicon.counts), bool)
        self._is_offensive[lexicon.rows(lexicon.offensive)] = True
        self._composed = [c for c in network.alphabet.characters if decompose(c) != c]

    def predict(
        self, keys: Keys, prefix: str, top_k: int, allow_offensive: bool
    ) -> list[Prediction]:
        if len(prefix) > LONGEST_WORD:
            return []
        repeats = Repeats(keys, self._lexicon, self._corpus_size)
        if typed := normalise(prefix):
            rows, weights = self._completions(typed)
            chances = self._chances(keys, rows, repeats) * weights
            chances /= chances.sum()
        else:
            rare = repeats.rows[self._word_ids[repeats.rows] == UNKNOWN_ID]
            rows = np.concatenate([self._top_rows, rare])
            chances = self._chances(keys, rows, repeats)
        if not allow_offensive:
            offered = ~self._is_offensive[rows]
            rows, chances = rows[offered], chances[offered]
        lexicon = self._lexicon
        return [
            Prediction(
                match_capitals(lexicon.display(lexicon.words[rows[i]]), prefix), float(chances[i])
            )
            for i in best_first(chances, top_k)
        ]

    def _chances(self, keys: Keys, rows: NDArray[np.intp], repeats: Repeats) -> NDArray[np.float64]:
        """Of each row's word coming next, out of all tokens."""
        context = [LINE_START, *keys][-self._network.context_words :]
        log_chances = self._network.log_probabilities(self._network.states([context])[:, -1])[0]
        chances, of_repeats = (
            np.exp(log_chances[self._word_ids[some]], dtype=float) * self._shares[some]
            for some in (rows, repeats.rows)
        )
        gains, repeated = repeats.gains(of_repeats), np.isin(rows, repeats.rows)
        chances[repeated] += gains[repeats.rows.searchsorted(rows[repeated])]
        return np.asarray(chances / (1 + gains.sum()))

    def _completions(self, typed: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The rows of the words that `typed` may become, and each one's weight."""
        last = decompose(typed[-1])
        grown = [c for c in self._composed if c != typed[-1] and decompose(c).startswith(last)]
        parts = [self._lexicon.rows_starting(typed[:-1] + letter) for letter in [typed[-1], *grown]]
        rows = np.concatenate(parts)
        return rows, np.where(np.arange(len(rows)) < len(parts[0]), 1.0, _UNFINISHED_LETTER_CHANCE)
