"""What the corpus's counts say of a model's words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.bundles.ngram_table import Counts, Ids, NgramTable
from lafz.runtime.cocnn import Cocnn
from lafz.text.rows import Keys
from lafz.text.tokens import UNKNOWN_ID

UNSEEN_COUNT = 0.3  # for a word that the corpus lacks
# A context seen n times leaves about n ** -0.15 of its chance to words that the table lacks.
_BACK_OFF_POWER = -0.15


class Numbering:
    """An id for every token that a model knows: a top word's own, then the lexicon's other rows."""

    def __init__(self, network: Cocnn, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        self.top_size = len(network.top_words)
        top_rows = lexicon.rows(network.top_words)  # ABSENT for signs, classes and other scripts
        self.rows = np.concatenate([top_rows, np.arange(len(lexicon.words))]).astype(np.int32)
        self.of_rows = (self.top_size + np.arange(len(lexicon.counts))).astype(np.int32)
        self.of_rows[top_rows] = np.arange(self.top_size)
        self.of_rows[ABSENT] = UNKNOWN_ID
        self.counts = np.concatenate([network.top_counts, lexicon.counts[:-1]]).astype(np.float32)
        self.counts[UNKNOWN_ID] = 0
        self.corpus_size = int(network.top_counts.sum())

    def __call__(self, keys: Keys) -> Ids:
        ids = self._network.word_ids(keys).astype(np.intp)
        rare = np.flatnonzero(ids == UNKNOWN_ID)
        ids[rare] = self.of_rows[self._lexicon.rows(keys[i] for i in rare.tolist())]
        return ids


@dataclass(frozen=True)
class Ngrams:
    ids: Numbering
    table: NgramTable
    order: int

    def counts(self, ngrams: Ids) -> Counts:
        """Of each run along the last axis."""
        if ngrams.shape[-1] == 1:
            return self.ids.counts[ngrams[..., 0]].astype(float)
        return self.table.counts(ngrams)

    def shares(self, ids: Ids) -> NDArray[np.float64]:
        return np.maximum(self.ids.counts[ids], UNSEEN_COUNT, dtype=float) / self.ids.corpus_size

    def chances(self, ngrams: Ids) -> NDArray[np.float64]:
        """Of each run's last token, given the others. `UNKNOWN_ID` stands for no token."""
        chances = self.shares(ngrams[..., -1])
        for length in range(2, ngrams.shape[-1] + 1):
            totals = self.counts(ngrams[..., -length:-1])
            left_over = (totals + 1) ** _BACK_OFF_POWER
            seen = self.counts(ngrams[..., -length:]) / np.maximum(totals, 1)
            chances = (1 - left_over) * seen + left_over * chances
        return chances

    def lifts(self, ngrams: Ids) -> NDArray[np.float64]:
        """The log of how much likelier each run's last token is there than anywhere.

        It is 0 where that token is unknown, or is none.
        """
        lasts = ngrams[..., -1]
        return np.where(lasts == UNKNOWN_ID, 0, np.log(self.chances(ngrams) / self.shares(lasts)))
