"""The benchmark's measures, each as a percentage with its bootstrap interval."""

from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import ArrayLike

from lafz.common.statistics import Figure, Shares, bootstrap, confusion_matrix, macro_f1
from lafz_training.measures import calibration_gaps

__all__ = [
    "SAMPLE_SIZE",
    "Figure",
    "Figures",
    "count",
    "f1",
    "mean_of",
    "miscalibration",
    "ratio",
    "share",
]

Figures = dict[str, Figure]  # by the measure's name
SAMPLE_SIZE = "number of words"  # ends the name of a measure that is a count


def count(items: Sized) -> Figure:
    return Figure(len(items), len(items), len(items))


def share(hits: ArrayLike) -> Figure:
    return Figure.of(_resampled_means(hits))


def ratio(parts_and_wholes: ArrayLike) -> Figure:
    parts, wholes = _resampled_means(parts_and_wholes).T
    return Figure.of(parts / np.maximum(wholes, 1e-12))


def f1(truths_and_answers: Sequence[tuple[str, str]]) -> Figure:
    _, numbers = np.unique(truths_and_answers, return_inverse=True)
    return Figure.of(macro_f1(bootstrap(confusion_matrix(*numbers.reshape(-1, 2).T))))


def miscalibration(probabilities_and_hits: ArrayLike) -> Figure:
    gaps = calibration_gaps(*np.asarray(probabilities_and_hits, float).T)
    return Figure.of(np.abs(_resampled_means(gaps)).sum(1))


def _resampled_means(items: ArrayLike) -> Shares:
    rows = np.asarray(items, float)
    return np.asarray(bootstrap(np.ones(len(rows), np.int64)) @ rows / len(rows))


def mean_of(figures: list[Figure]) -> Figure:
    """Average independent figures. Their errors add as squares."""
    values, lows, highs = np.array(figures).T
    mean, margin = values.mean(), np.linalg.norm(highs - lows) / 2 / len(figures)
    return Figure(float(mean), float(mean - margin), float(mean + margin))
