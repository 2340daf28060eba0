"""Score vectors against a table of int8 word vectors, which every process maps from one file."""

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, Ids
from lafz.kernels import kernel, struct

_score, _read_out = kernel("score_words"), kernel("read_out_words")


class WordTable:
    def __init__(
        self, steps: NDArray[np.int8], scales: Floats, biases: Floats, mask: Floats
    ) -> None:
        """`mask` is added to the scores in a search for the best words."""
        size, self._width = steps.reshape(len(mask), -1).shape
        scales, biases = scales.reshape(size), biases.reshape(size)
        self._most = int(np.isfinite(mask).sum())
        arrays = {"steps": steps, "scales": scales, "biases": biases, "mask": mask}
        self._struct = struct("WordTable", **arrays, size=size, width=self._width)

    def scores(self, vectors: Floats, owners: Ids, ids: NDArray[np.int32]) -> Floats:
        """Score each id against one vector. `owners` has the index of that vector."""
        scores = np.empty(len(ids), np.float32)
        _score(self._struct, self._checked(vectors), owners, ids, len(ids), scores)
        return scores

    def read_out(
        self,
        commonest: "WordTable",
        vectors: Floats,
        owners: Ids,
        ids: NDArray[np.int32],
        count: int,
    ) -> tuple[Floats, Floats, NDArray[np.int32]]:
        """Return the ids' log probabilities, and each vector's `count` best ones with their ids."""
        shape = len(vectors), min(count, commonest._most)
        asked, best = np.empty(len(ids), "f"), (np.empty(shape, "f"), np.empty(shape, np.int32))
        given = self._checked(vectors), len(vectors), owners, ids, len(ids)
        _read_out(self._struct, commonest._struct, *given, asked, shape[1], *best)
        return asked, *best

    def _checked(self, vectors: Floats) -> Floats:
        """Raise if the vectors have the wrong width, so that the kernel never reads past them."""
        return vectors.reshape(len(vectors), self._width)
