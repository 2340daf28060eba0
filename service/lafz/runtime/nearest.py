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
    def __init__(self, bundle: Bundle, runtime: Runtime, cnnvecs: Floats) -> None:
        self._size, self._graph = len(cnnvecs), None
        self._words = np.ascontiguousarray(unit(cnnvecs).T)
        if NEAREST in bundle.manifest.files:  # from format 3 on
            self._graph = Graph(bundle.path(NEAREST), runtime, resident={"words": self._words})

    def __call__(self, cnnvecs: Floats, count: int) -> tuple[NDArray[np.int64], Floats]:
        """For each, the places of the nearest words in order, and their cosines."""
        count = min(count, self._size)
        if self._graph:
            cosines, places = self._graph.run(directions=unit(cnnvecs), count=np.array([count]))
        else:
            cosines, places = best_in_rows(unit(cnnvecs) @ self._words, count)
        return places, cosines
