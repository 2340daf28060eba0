"""Measures of answers against the truth, as shares of 1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_BINS = 10


def macro_f1(labels: NDArray[np.integer], answers: NDArray[np.integer]) -> float:
    f1 = [
        2
        * np.sum((labels == label) & (answers == label))
        / (np.sum(labels == label) + np.sum(answers == label))
        for label in np.unique(labels)
    ]
    return float(np.mean(f1))


def calibration_error(chances: ArrayLike, came_true: ArrayLike) -> float:
    """The mean gap between stated chance and outcome, over ten bins of equal width."""
    stated = np.asarray(chances, float)
    bins = np.minimum(stated * _BINS, _BINS - 1).astype(int)
    gaps = np.bincount(bins, stated - np.asarray(came_true))
    return float(np.abs(gaps).sum() / max(len(stated), 1))
