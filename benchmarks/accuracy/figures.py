"""A measured percentage, with its bootstrap interval."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lafz_training.measures import calibration_error, macro_f1

Statistic = Callable[[NDArray[Any]], float]

_RESAMPLES = 1000


class Figure(NamedTuple):
    value: float
    low: float
    high: float


Figures = dict[str, Figure]  # by the measure's name


def bootstrap(statistic: Statistic, items: ArrayLike) -> Figure:
    """The middle 95% of the statistic, over resamples of the items' first axis."""
    rows, rng = np.asarray(items), np.random.default_rng(0)
    drawn = [statistic(rows[rng.integers(len(rows), size=len(rows))]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(drawn, [2.5, 97.5])
    return Figure(100 * float(statistic(rows)), 100 * float(low), 100 * float(high))


def share(hits: ArrayLike) -> Figure:
    return bootstrap(lambda rows: rows.mean(), hits)


def ratio(parts_and_wholes: ArrayLike) -> Figure:
    return bootstrap(lambda rows: rows[:, 0].sum() / max(rows[:, 1].sum(), 1), parts_and_wholes)


def f1(truths_and_answers: ArrayLike) -> Figure:
    return bootstrap(lambda rows: macro_f1(*rows.T), truths_and_answers)


def miscalibration(chances_and_hits: ArrayLike) -> Figure:
    return bootstrap(lambda rows: calibration_error(*rows.T), chances_and_hits)


def mean_of(figures: list[Figure]) -> Figure:
    """Of independent figures, whose errors add as squares."""
    values, lows, highs = np.array(figures).T
    mean, margin = values.mean(), np.linalg.norm(highs - lows) / 2 / len(figures)
    return Figure(float(mean), float(mean - margin), float(mean + margin))
