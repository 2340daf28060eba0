"""What the corpus's counts say of a model's words."""

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids
from lafz.bundles.bundle import Bundle
from lafz.bundles.components import NgramsConfig
from lafz.bundles.ngram_table import Counts, NgramTable
from lafz.runtime.vocabulary import UNSEEN_COUNT, Vocabulary
from lafz.text.tokens import UNKNOWN_ID


class Ngrams:
    def __init__(self, bundle: Bundle, table: NgramTable, vocabulary: Vocabulary) -> None:
        config = bundle.config(NgramsConfig)
        self.order, self._back_off, self._vocabulary = config.order, config.back_off, vocabulary
        self.table = table

    def counts(self, ngrams: Ids) -> Counts:
        """Of each run along the last axis."""
        if ngrams.shape[-1] == 1:
            return self._vocabulary.counts[ngrams[..., 0]].astype(float)
        return self.table.counts(ngrams)

    def shares(self, ids: Ids) -> NDArray[np.float64]:
        counts = np.maximum(self._vocabulary.counts[ids], UNSEEN_COUNT, dtype=float)
        return counts / self._vocabulary.corpus_size

    def chances(self, ngrams: Ids) -> NDArray[np.float64]:
        """Of each run's last token, given the others. `UNKNOWN_ID` stands for no token."""
        chances = self.shares(ngrams[..., -1])
        for length in range(2, ngrams.shape[-1] + 1):
            totals = self.counts(ngrams[..., -length:-1])
            left_over = (totals + 1) ** -self._back_off
            seen, is_met = np.zeros(totals.shape), totals > 0
            seen[is_met] = self.counts(ngrams[is_met][:, -length:]) / totals[is_met]
            chances = (1 - left_over) * seen + left_over * chances
        return chances

    def lifts(self, ngrams: Ids) -> NDArray[np.float64]:
        """The log of how much likelier each run's last token is there than anywhere.

        It is 0 where that token is unknown, or is none.
        """
        lasts = ngrams[..., -1]
        return np.where(lasts == UNKNOWN_ID, 0, np.log(self.chances(ngrams) / self.shares(lasts)))
