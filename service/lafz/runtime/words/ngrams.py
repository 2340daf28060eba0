"""What the corpus's counts say of a model's words."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import NgramsConfig
from lafz.common.arrays import Ids
from lafz.kernels import Struct, kernel, struct
from lafz.runtime.words.vocabulary import UNSEEN_COUNT, Vocabulary

_lifts = kernel("ngram_lifts")


class Ngrams:
    def __init__(self, bundle: Bundle, table: Struct, vocabulary: Vocabulary) -> None:
        config = bundle.config(NgramsConfig)
        self.order, self.table = config.order, table
        self.struct = struct(
            "Ngrams",
            vocabulary=vocabulary.struct,
            table=table,
            corpus_size=vocabulary.corpus_size,
            back_off=config.back_off,
            unseen_count=UNSEEN_COUNT,
        )

    def lifts(self, ngrams: Ids) -> NDArray[np.float64]:
        """Return log(P(last token | context) / P(last token)) for each row."""
        found = np.empty(len(ngrams))
        _lifts(self.struct, np.ascontiguousarray(ngrams, np.intp), *ngrams.shape, found)
        return found
