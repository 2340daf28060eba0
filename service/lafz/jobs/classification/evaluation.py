"""Score a classifier's answers against the labels that people gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]  # a row for each true label, and a column for each answer

_RESAMPLES = 2000
_THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.95)
_MEASURES = "precision", "recall", "f1"


class Figure(NamedTuple):
    """A percentage, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


class AtThreshold(NamedTuple):
    threshold: float
    flagged: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Evaluation:
    texts: int
    accuracy: Figure
    macro_f1: Figure  # over the labels that some text has
    labels: dict[str, dict[str, Figure]]
    confusions: dict[str, dict[str, int]]
    thresholds: dict[str, list[AtThreshold]]

    @classmethod
    def of(cls, labels: Sequence[str], truths: Sequence[int], scores: NDArray[np.float64]) -> Self:
        """`scores` has a row for each text, and a column for each label."""
        size, truth = len(labels), np.array(truths)
        cells = np.bincount(truth * size + scores.argmax(1), minlength=size**2)
        drawn = np.random.default_rng(0).multinomial(len(truth), cells / len(truth), _RESAMPLES)
        tables = np.vstack([cells, drawn]).reshape(-1, size, size)  # the first is the real one
        right, true, answered = tables.diagonal(0, 1, 2), tables.sum(2), tables.sum(1)
        wholes = answered, true, (true + answered) / 2
        shares = {
            m: right / np.maximum(whole, 0.5) for m, whole in zip(_MEASURES, wholes, strict=True)
        }
        return cls(
            len(truth),
            _figure(right.sum(1) / len(truth)),
            _figure(shares["f1"][:, true[0] > 0].mean(1)),
            {
                label: {m: _figure(shares[m][:, i]) for m in shares}
                for i, label in enumerate(labels)
            },
            {
                label: dict(zip(labels, row, strict=True))
                for label, row in zip(labels, tables[0].tolist(), strict=True)
            },
            {label: _by_threshold(scores[:, i], truth == i) for i, label in enumerate(labels)},
        )

    def report(self, what: str = "texts", thresholds: bool = True) -> str:
        figures = [
            [label, *map(str, own.values()), str(sum(self.confusions[label].values()))]
            for label, own in self.labels.items()
        ]
        matrix = [[label, *map(str, row.values())] for label, row in self.confusions.items()]
        parts = [
            f"On {self.texts:,} {what}: accuracy {self.accuracy}, macro-F1 {self.macro_f1}. "
            "Brackets hold 95% intervals.",
            _aligned([["label", "precision", "recall", "F1", "texts"], *figures]),
            "Confusion matrix: a row for each true label, a column for each answer",
            _aligned([["", *self.labels], *matrix]),
        ]
        if thresholds:
            rows = [
                [
                    label,
                    str(at.threshold),
                    str(at.flagged),
                    *("-" if x is None else f"{x:.1f}" for x in at[2:]),
                ]
                for label, own in self.thresholds.items()
                for at in own
            ]
            parts.append("If you act on each text whose score for a label reaches a threshold")
            parts.append(_aligned([["label", *AtThreshold._fields], *rows]))
        return "\n\n".join(parts)


def _figure(shares: NDArray[np.float64]) -> Figure:
    bounds = np.quantile(shares[1:], [0.025, 0.975])
    return Figure(*(round(100 * float(share), 2) for share in (shares[0], *bounds)))


def _by_threshold(scores: NDArray[np.float64], is_true: NDArray[np.bool_]) -> list[AtThreshold]:
    found = []
    for threshold in _THRESHOLDS:
        right, flagged = int(is_true[scores >= threshold].sum()), int((scores >= threshold).sum())
        precision, recall = (
            round(100 * right / n, 2) if n else None for n in (flagged, int(is_true.sum()))
        )
        found.append(AtThreshold(threshold, flagged, precision, recall))
    return found


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
