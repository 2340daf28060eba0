"""A linear classifier on a text's words and runs of characters."""

import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array
from lafz.kernels import Struct, kernel, record, struct
from lafz.text.grams import BUCKETS
from lafz.text.rows import whole_rows
from lafz.text.tokens import Keys

_score_runs, _GRAM_COUNT = kernel("score_runs"), record("GramCount")
_ENTRIES_PER_LETTER = 8  # each letter begins four grams, and the table stays half empty


@dataclass(frozen=True)
class SparseBranch:
    rarities: NDArray[np.uint8]  # each bucket's IDF, to any scale; 0 leaves it out
    weights: NDArray[np.int8]  # a row for each bucket; the file has a row for each output
    scales: NDArray[np.float64]
    biases: NDArray[np.float64]

    @classmethod
    def read(cls, file: BinaryIO, outputs: int) -> Self:
        with np.load(file) as arrays:
            branch = cls(**arrays)
        check_array("rarities", branch.rarities, (BUCKETS,))
        check_array("weights", branch.weights, (outputs, BUCKETS))
        check_array("scales", branch.scales, (outputs,))
        check_array("biases", branch.biases, (outputs,))
        return replace(branch, weights=branch.weights.T.copy())

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **asdict(replace(self, weights=self.weights.T.copy())))

    def logits(self, rows: Sequence[Keys]) -> NDArray[np.float64]:
        return self.logits_of_runs(list(chain(*rows)), whole_rows(rows))

    def logits_of_runs(self, keys: Keys, runs: NDArray[np.int32]) -> NDArray[np.float64]:
        """Score runs of the keys. A run is the index of its first key, and of the one after it."""
        letters = np.frombuffer(f" {' '.join(keys)} ".encode("utf-32-le"), np.uint32)
        spaces = np.array([0, *accumulate([len(key) + 1 for key in keys])], np.int32)
        words = list(map(zlib.crc32, map(str.encode, keys)))
        longest = int((spaces.take(runs[:, 1]) - spaces.take(runs[:, 0])).max()) + 1
        capacity = 1 << (_ENTRIES_PER_LETTER * longest).bit_length()
        scratch = np.empty(capacity, _GRAM_COUNT), np.empty(capacity, np.int32), capacity
        sums = np.empty((len(runs), len(self.scales)))
        _score_runs(self._struct, letters, spaces, words, runs, len(runs), *scratch, sums)
        return sums * self.scales + self.biases

    @cached_property
    def _struct(self) -> Struct:
        outputs = len(self.scales)
        return struct(
            "SparseWeights", rarities=self.rarities, weights=self.weights, outputs=outputs
        )
