"""A CoCNN's table of a vector for each top word, which its coordinators and its head share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import WORD_TABLE, WORD_WEIGHTS
from lafz.common.arrays import Floats


class WordVectors(NamedTuple):
    steps: NDArray[np.int8]
    scales: Floats  # the size of each row's steps
    biases: Floats

    def write(self, folder: Path) -> None:
        self.steps.tofile(folder / WORD_TABLE)
        np.savez(folder / WORD_WEIGHTS, scales=self.scales, biases=self.biases)


def read_word_vectors(bundle: Bundle) -> WordVectors | None:
    """Map the word table. Return None if the bundle has no weights to read it with."""
    if WORD_WEIGHTS not in bundle.manifest.files:
        return None
    steps = np.asarray(np.memmap(bundle.path(WORD_TABLE), np.int8, "r"))
    with np.load(bundle.path(WORD_WEIGHTS)) as stored:
        scales, biases = stored["scales"], stored["biases"]
    return WordVectors(steps.reshape(len(scales), -1), scales, biases)
