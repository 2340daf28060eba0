"""The top words whose CNNvecs are nearest to given ones, by cosine."""

import numpy as np

from lafz.arrays import Floats, Ids
from lafz.bundles.components import NEAREST
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.vocabulary import Vocabulary


class Nearest:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, cnnvecs: Floats) -> None:
        """`cnnvecs` are scaled as they are read, which saves a copy."""
        self._most, scales = vocabulary.top_word_count, 1 / np.linalg.norm(cnnvecs, axis=1)
        self._runtime = graphs.runtime
        self._graph = graphs.open(NEAREST, words=cnnvecs, scales=scales, mask=vocabulary.word_mask)

    def __call__(self, directions: Floats, count: int) -> tuple[Ids, Floats]:
        """For each, the ids of the nearest words in order, and their cosines."""
        wanted = min(self._runtime.padded_size(count), self._most)
        cosines, ids = self._graph(
            directions=self._runtime.padded(directions), count=np.array([wanted])
        )
        return ids[: len(directions), :count], cosines[: len(directions), :count]
