"""F1 scores and bootstrap intervals, for `lafz evaluate`, training and the benchmarks."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[np.int64]
Shares = NDArray[np.float64]

_RESAMPLES = 2000


class Figure(NamedTuple):
    """A percentage, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, shares: Shares) -> Self:
        """`shares` has a statistic's value for each row that `bootstrap` gave."""
        bounds = np.quantile(shares[1:], [0.025, 0.975])
        return cls(*(round(100 * float(share), 2) for share in (shares[0], *bounds)))

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


def bootstrap(counts: Counts) -> Counts:
    """Resample items with replacement. `counts` says how many there are of each kind.

    The first row of the result is `counts` itself, and each other row is one resample's.
    """
    total, flat = counts.sum(), counts.ravel()
    drawn = np.random.default_rng(0).multinomial(total, flat / total, _RESAMPLES)
    return np.vstack([flat, drawn]).reshape(-1, *counts.shape)


def confusion_matrix(truths: ArrayLike, answers: ArrayLike, size: int = 0) -> Counts:
    """A row for each true label, and a column for each answer. Labels are numbers from 0."""
    rows, columns = np.asarray(truths), np.asarray(answers)
    size = size or 1 + max(rows.max(), columns.max())
    return np.bincount(rows * size + columns, minlength=size**2).reshape(size, size)


def f1_scores(confusions: Counts) -> Shares:
    """Each label's, for a confusion matrix or a stack of them."""
    totals = confusions.sum(-1) + confusions.sum(-2)
    return np.asarray(2 * confusions.diagonal(0, -2, -1) / np.maximum(totals, 1))


def macro_f1(confusions: Counts) -> Shares:
    """The mean F1 of the labels that are true of some item, for a matrix or a stack of them."""
    is_present = confusions.reshape(-1, *confusions.shape[-2:])[0].any(1)
    return np.asarray(f1_scores(confusions)[..., is_present].mean(-1))
