"""A linear classifier on a text's words and runs of characters."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array
from lafz.text.grams import BUCKETS, count_grams, tf_idf
from lafz.text.tokens import Keys


@dataclass(frozen=True)
class SparseBranch:
    rarities: NDArray[np.uint8]  # each bucket's IDF, to any scale; 0 leaves it out
    weights: NDArray[np.int8]  # a row for each label, a column for each bucket
    scales: NDArray[np.float64]
    biases: NDArray[np.float64]

    @classmethod
    def read(cls, file: BinaryIO, labels: int) -> Self:
        with np.load(file) as arrays:
            branch = cls(**arrays)
        check_array("rarities", branch.rarities, (BUCKETS,))
        check_array("weights", branch.weights, (labels, BUCKETS))
        check_array("scales", branch.scales, (labels,))
        check_array("biases", branch.biases, (labels,))
        return branch

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **asdict(self))

    def logits(self, rows: Sequence[Keys]) -> NDArray[np.float64]:
        grams = count_grams(rows)
        terms = self.weights.take(grams.buckets, 1) * tf_idf(grams, self.rarities)
        sums = np.add.reduceat(terms, grams.owners.searchsorted(range(len(rows))), 1)
        return np.asarray(sums.T * self.scales + self.biases)
