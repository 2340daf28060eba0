"""Array steps that the jobs share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def best_first(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Indexes of the `count` highest scores. Ties go to the earlier, so a longer list only adds."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    kept = np.flatnonzero(scores >= floor)
    return kept[np.argsort(-scores[kept], kind="stable")[:count]]


def log_sum(logits: NDArray[Any]) -> float:
    return float(np.logaddexp.reduce(logits))


def softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    weights = np.exp(logits - logits.max(), dtype=np.float64)
    chances: NDArray[np.float64] = weights / weights.sum()
    return chances
