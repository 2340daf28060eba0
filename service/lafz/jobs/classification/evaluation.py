"""Score a classifier's answers against the labels that people gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lafz.common.statistics import Figure, bootstrap, confusion_matrix, f1_scores, macro_f1

_THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.95)
_NEVER_WRAPPED = 100_000  # columns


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
        truth = np.array(truths)
        tables = bootstrap(confusion_matrix(truth, scores.argmax(1), len(labels)))
        right = tables.diagonal(0, 1, 2)
        shares = {
            "precision": right / np.maximum(tables.sum(1), 1),
            "recall": right / np.maximum(tables.sum(2), 1),
            "f1": f1_scores(tables),
        }
        return cls(
            len(truth),
            Figure.of(right.sum(1) / len(truth)),
            Figure.of(macro_f1(tables)),
            {
                label: {m: Figure.of(shares[m][:, i]) for m in shares}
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
            [label, *map(str, measures.values()), str(sum(self.confusions[label].values()))]
            for label, measures in self.labels.items()
        ]
        matrix = [[label, *map(str, row.values())] for label, row in self.confusions.items()]
        parts = [
            f"On {self.texts:,} {what}: accuracy {self.accuracy}, macro-F1 {self.macro_f1}. "
            "Brackets hold 95% intervals.",
            aligned([["label", "precision", "recall", "F1", "texts"], *figures]),
            "Confusion matrix: a row for each true label, a column for each answer",
            aligned([["", *self.labels], *matrix]),
        ]
        if thresholds:
            rows = [
                [
                    label,
                    str(index.threshold),
                    str(index.flagged),
                    *("-" if x is None else f"{x:.1f}" for x in index[2:]),
                ]
                for label, at_thresholds in self.thresholds.items()
                for index in at_thresholds
            ]
            parts.append("If you act on each text whose score for a label reaches a threshold")
            parts.append(aligned([["label", *AtThreshold._fields], *rows]))
        return "\n\n".join(parts)


def _by_threshold(scores: NDArray[np.float64], is_true: NDArray[np.bool_]) -> list[AtThreshold]:
    found = []
    for threshold in _THRESHOLDS:
        right, flagged = int(is_true[scores >= threshold].sum()), int((scores >= threshold).sum())
        precision, recall = (
            round(100 * right / n, 2) if n else None for n in (flagged, int(is_true.sum()))
        )
        found.append(AtThreshold(threshold, flagged, precision, recall))
    return found


def aligned(rows: Sequence[Sequence[str]]) -> str:
    from rich.console import Console  # the other commands start sooner without it
    from rich.table import Column, Table

    first, *others = rows[0]
    columns = (Column(name, justify="right") for name in others)
    table = Table(first, *columns, box=None, pad_edge=False)
    for row in rows[1:]:
        table.add_row(*row)
    # A label is the user's own text, so nothing in it may be read as markup.
    console = Console(width=_NEVER_WRAPPED, color_system=None, markup=False, emoji=False)
    with console.capture() as captured:
        console.print(table)
    return captured.get().rstrip("\n")
