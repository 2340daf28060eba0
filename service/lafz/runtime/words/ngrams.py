"""What the corpus's counts say of a model's words."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import NgramsConfig
from lafz.bundles.ngram_table import NgramTable
from lafz.common.arrays import Ids
from lafz.kernels import kernel, struct
from lafz.runtime.words.vocabulary import UNSEEN_COUNT, Vocabulary

_probabilities, _lifts = kernel("ngram_probabilities"), kernel("ngram_lifts")


class Ngrams:
    def __init__(self, bundle: Bundle, table: NgramTable, vocabulary: Vocabulary) -> None:
        config = bundle.config(NgramsConfig)
        self.order, self.table = config.order, table
        self.struct = struct(
            "Ngrams",
            vocabulary=vocabulary.struct,
            table=table.struct,
            corpus_size=vocabulary.corpus_size,
            back_off=config.back_off,
            unseen_count=UNSEEN_COUNT,
        )

    def probabilities(self, ngrams: Ids) -> NDArray[np.float64]:
        """Return the probability of each row's last token, given the others.

        `UNKNOWN_ID` is no token.
        """
        return self._for_each(_probabilities, ngrams)

    def lifts(self, ngrams: Ids) -> NDArray[np.float64]:
        """Return log(P(last token | context) / P(last token)) for each row."""
        return self._for_each(_lifts, ngrams)

    def _for_each(self, compute: Callable[..., None], ngrams: Ids) -> NDArray[np.float64]:
        found = np.empty(len(ngrams))
        compute(self.struct, np.ascontiguousarray(ngrams, np.intp), *ngrams.shape, found)
        return found
