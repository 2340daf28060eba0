"""The words whose CNNvecs are nearest to given ones, by cosine."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import NEAREST
from lafz.runtime.graphs import Floats, Graph, Runtime, best_in_rows


def unit(vectors: Floats) -> Floats:
    directions: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return directions


class Nearest:
    def __init__(
        self, bundle: Bundle, runtime: Runtime, cnnvecs: Floats, ids: NDArray[np.intp]
    ) -> None:
        """Only `ids` can be found. `cnnvecs` are scaled as they are read, which saves a copy."""
        self._size, self._graph = len(ids), None
        self._words, self._scales = cnnvecs, 1 / np.linalg.norm(cnnvecs, axis=1)
        self._barring = np.full(len(cnnvecs), -np.inf, np.float32)
        self._barring[ids] = 0
        if NEAREST in bundle.manifest.files:  # from format 3 on
            resident = {"words": cnnvecs, "scales": self._scales, "barring": self._barring}
            self._graph = Graph(bundle.path(NEAREST), runtime, resident)

    def __call__(self, cnnvecs: Floats, count: int) -> tuple[NDArray[np.int64], Floats]:
        """For each, the ids of the nearest words in order, and their cosines."""
        count = min(count, self._size)
        if self._graph:
            cosines, ids = self._graph.run(directions=unit(cnnvecs), count=np.array([count]))
        else:
            products = unit(cnnvecs) @ self._words.T
            cosines, ids = best_in_rows(products * self._scales + self._barring, count)
        return ids, cosines
