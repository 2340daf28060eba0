"""Measures of answers against the truth, as shares of 1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lafz.common import statistics

_BINS = 10


def macro_f1(labels: NDArray[np.integer], answers: NDArray[np.integer]) -> float:
    return float(statistics.macro_f1(statistics.confusion_matrix(labels, answers)))


def calibration_error(probabilities: ArrayLike, came_true: ArrayLike) -> float:
    """The mean gap between stated probability and outcome, over ten bins of equal width."""
    gaps = calibration_gaps(probabilities, came_true)
    return float(np.abs(gaps.sum(0)).sum() / max(len(gaps), 1))


def calibration_gaps(probabilities: ArrayLike, came_true: ArrayLike) -> NDArray[np.float64]:
    """A row for each item, with its gap in the column of its bin."""
    stated = np.asarray(probabilities, float)
    bins = np.minimum(stated * _BINS, _BINS - 1).astype(int)
    return np.asarray(np.eye(_BINS)[bins] * (stated - np.asarray(came_true))[:, None])
