"""Draw the words against which a sampled softmax weighs each target."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Negatives:
    def __init__(self, counts: NDArray[np.int64], size: int) -> None:
        """A `size` of 0, or of the whole vocabulary, stands for the full softmax."""
        self._size = size
        self._probabilities = _probabilities(counts, size) if 0 < size < len(counts) else None

    def draw(self, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
        """Draw exactly `size` distinct words by systematic sampling, each with its stated
        probability.
        """
        if (probabilities := self._probabilities) is None:
            return {}
        marks = rng.random() + np.arange(self._size)
        sampled = np.searchsorted(np.cumsum(probabilities), marks).clip(max=len(probabilities) - 1)
        return {
            "sampled": sampled.astype(np.int32),
            "sampled_log_probabilities": np.log(probabilities[sampled]).astype(np.float32),
        }


def _probabilities(counts: NDArray[np.int64], size: int) -> NDArray[np.float64]:
    weights = counts**0.75
    certain = np.zeros(len(counts), bool)
    while True:
        probabilities = np.where(
            certain, 1.0, weights * (size - certain.sum()) / weights[~certain].sum()
        )
        if probabilities.max() <= 1:
            return probabilities
        certain |= probabilities > 1
