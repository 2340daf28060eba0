"""The top words whose CNNvecs are nearest to given ones, by cosine."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats, quantised
from lafz.runtime.networks.word_table import WordTable
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.vocabulary import Vocabulary

_SPARE = 4  # the search reads rounded vectors, which may swap words that are nearly level


class Nearest:
    def __init__(self, vocabulary: Vocabulary, cnnvecs: Floats, indexes: Indexes) -> None:
        def build() -> Arrays:
            steps, scales = quantised(cnnvecs, axis=1)
            lengths = np.linalg.norm(cnnvecs, axis=1)
            return {"steps": steps, "scales": scales[:, 0] / lengths, "lengths": lengths}

        arrays, self._rows = indexes("nearest", build), vocabulary.top_rows
        self._cnnvecs, self._lengths = cnnvecs, arrays["lengths"]
        biases = np.zeros(len(cnnvecs), np.float32)
        self._table = WordTable(arrays["steps"], arrays["scales"], biases, vocabulary.word_mask)

    def __call__(self, directions: Floats, count: int) -> NDArray[np.int32]:
        """Return the lexicon rows of the nearest top words to each vector, the nearest first."""
        _, ids = self._table.best(directions, count + _SPARE)
        cosines = np.vecdot(self._cnnvecs[ids], directions[:, None]) / self._lengths[ids]
        order = (-cosines).argsort(kind="stable")[:, :count]
        return self._rows.take(np.take_along_axis(ids, order, 1))
