"""A classifier's dev scores, for a terminal."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def label_report(labels: Sequence[str], confusions: NDArray[np.int64]) -> str:
    """`confusions` has a row for each true label, and a column for each answer."""
    right, truths, answers = confusions.diagonal(), confusions.sum(1), confusions.sum(0)
    f1 = 2 * right / (truths + answers)
    shares = np.stack([right / np.maximum(answers, 1), right / truths, f1], 1)
    scores = [
        [label, *(f"{100 * share:.1f}" for share in own), str(count)]
        for label, own, count in zip(labels, shares, truths, strict=True)
    ]
    matrix = [[label, *map(str, row)] for label, row in zip(labels, confusions, strict=True)]
    accuracy = 100 * right.sum() / truths.sum()
    return "\n\n".join(
        [
            f"On {truths.sum():,} held-out texts: accuracy {accuracy:.1f}, "
            f"macro-F1 {100 * f1.mean():.1f}",
            _aligned([["label", "precision", "recall", "F1", "texts"], *scores]),
            "Confusion matrix: a row for each true label, a column for each answer",
            _aligned([["", *labels], *matrix]),
        ]
    )


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
