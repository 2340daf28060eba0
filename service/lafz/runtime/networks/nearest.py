"""The top words whose CNNvecs are nearest to a given one, by cosine."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats
from lafz.kernels import array_of, kernel, listed, record, struct
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.int8_rows import Int8Rows

_find, _COMPARED = kernel("find_nearest"), record("Compared")


def _nearest_arrays(cnnvecs: Int8Rows, is_word: NDArray[np.bool_]) -> Arrays:
    lengths = np.maximum(np.linalg.norm(cnnvecs.steps.astype(np.float32), axis=1), 1)
    ids = np.flatnonzero(is_word).astype(np.int32)
    directions = cnnvecs.take(ids)
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)
    centre = directions.sum(0) / max(1, len(ids))
    is_above = np.pad(directions > centre, [(0, 0), (0, -cnnvecs.width % 64)])
    sides = np.packbits(is_above, 1, bitorder="little").view("<u8")
    return {"lengths": lengths, "centre": centre, "ids": ids, "sides": sides}


class Nearest:
    def __init__(self, cnnvecs: Int8Rows, is_word: NDArray[np.bool_], indexes: Indexes) -> None:
        """It finds only the top words that `is_word` marks."""
        arrays = indexes("nearest", lambda: _nearest_arrays(cnnvecs, is_word))
        self.size, blocks = arrays["sides"].shape
        self.struct = struct(
            "Nearest", cnnvecs=cnnvecs.struct, **arrays, size=self.size, blocks=blocks
        )

    def __call__(self, direction: Floats, count: int, compared: int) -> list[int]:
        """Return the ids of the nearest words, among about `compared` that look near."""
        ids = array_of("int32_t")(count)
        return listed(ids, _find(self.struct, direction, compared, count, self.scratch(), ids))

    def scratch(self) -> NDArray[np.void]:
        return np.empty(self.size, _COMPARED)
