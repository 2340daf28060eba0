"""Draw the words against which a sampled softmax weighs each target."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Negatives:
    def __init__(self, counts: NDArray[np.int64], size: int) -> None:
        """A `size` of 0, or of the whole vocabulary, stands for the full softmax."""
        self._size = size
        self._chances = _chances(counts, size) if 0 < size < len(counts) else None

    def draw(self, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
        """Systematic sampling: exactly `size` distinct words, each with its stated chance."""
        if (chances := self._chances) is None:
            return {}
        marks = rng.random() + np.arange(self._size)
        sampled = np.searchsorted(np.cumsum(chances), marks).clip(max=len(chances) - 1)
        return {
            "sampled": sampled.astype(np.int32),
            "sampled_log_chances": np.log(chances[sampled]).astype(np.float32),
        }


def _chances(counts: NDArray[np.int64], size: int) -> NDArray[np.float64]:
    weights = counts**0.75
    certain = np.zeros(len(counts), bool)
    while True:
        chances = np.where(certain, 1.0, weights * (size - certain.sum()) / weights[~certain].sum())
        if chances.max() <= 1:
            return chances
        certain |= chances > 1
