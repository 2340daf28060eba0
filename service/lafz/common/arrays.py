"""Array types and steps that many modules share."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.intp]
Key = TypeVar("Key", bound=Hashable)

_QUICK_TO_SORT = 128


def indices_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    indices: dict[Key, list[int]] = {}
    for index, key in enumerate(keys):
        indices.setdefault(key, []).append(index)
    return indices


def best_first(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Return the indices of the `count` highest scores, best first. A tie goes to the earlier."""
    if len(scores) <= max(count, _QUICK_TO_SORT):
        return np.asarray((-scores).argsort(kind="stable")[:count])
    (kept,) = (scores >= np.partition(scores, -count)[-count]).nonzero()
    return np.asarray(kept[(-scores[kept]).argsort(kind="stable")[:count]])


def quantised(values: Floats, axis: int) -> tuple[NDArray[np.int8], Floats]:
    """Quantise to integers, and return them with their scales.

    One scale serves all values along `axis`.
    """
    scales = np.maximum(np.abs(values).max(axis, keepdims=True), 1e-12) / np.float32(127)
    return np.rint(values / scales).astype(np.int8), scales


def log_softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    wide: NDArray[np.float64] = logits.astype(float)
    return wide - float(np.logaddexp.reduce(wide))


def sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    weights = np.exp(logits - logits.max(), dtype=np.float64)
    probabilities: NDArray[np.float64] = weights / weights.sum()
    return probabilities
