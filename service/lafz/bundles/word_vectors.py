"""A CoCNN's table of a vector for each top word, which its coordinators and its head share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.checks import check_array
from lafz.bundles.components import WORD_TABLE, WORD_WEIGHTS
from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats


class WordVectors(NamedTuple):
    steps: NDArray[np.int8]
    scales: Floats  # the size of each row's steps
    biases: Floats

    def write(self, folder: Path) -> None:
        self.steps.tofile(folder / WORD_TABLE)
        np.savez(folder / WORD_WEIGHTS, scales=self.scales, biases=self.biases)


def word_vector_arrays(bundle: Bundle, top_size: int) -> Arrays:
    """Read the fields of `WordVectors`, for a model with this many top words."""
    with bundle.open(WORD_WEIGHTS) as file, np.load(file) as stored:
        arrays = {name: stored[name].astype(np.float32) for name in ("scales", "biases")}
        for name, values in arrays.items():
            check_array(name, values, (top_size,))
    with bundle.open(WORD_TABLE) as file:
        return {"steps": np.frombuffer(file.read(), np.int8).reshape(top_size, -1), **arrays}
