"""Fit a classifier's sparse branch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lafz.bundles.sparse import SparseBranch
from lafz.common.slices import runs_of
from lafz.text.categories import SELF_HARM
from lafz.text.excerpts import excerpts_of_rows
from lafz.text.grams import BUCKETS, count_grams, tf_idf
from lafz.text.tokens import Keys
from lafz_training.data.labelled import UNLABELLED, Examples, LabelledTask

Values = NDArray[np.float64]

_MIN_TEXTS = 2  # a bucket is kept only if this many texts have it
_RARITY_STEPS = 8
_LOOSENESS = 2.0  # scikit-learn's C
_ROWS_TOGETHER = 4096
_SMALLEST_CATEGORY_STEP = 3  # smaller weights are dropped, which halves the file


class _Features:
    def __init__(self, rows: Sequence[Keys]) -> None:
        grams = list(map(count_grams, runs_of(rows, _ROWS_TOGETHER)))
        texts_with = sum(np.bincount(run.buckets, minlength=BUCKETS) for run in grams)
        self._used = np.asarray(texts_with >= min(_MIN_TEXTS, np.max(texts_with)))
        idf = 1 + np.log((1 + len(rows)) / (1 + texts_with))
        self._rarities = np.rint(_RARITY_STEPS * idf * self._used).astype(np.uint8)

    def table(self, rows: Sequence[Keys]) -> sparse.csr_matrix:
        tables = []
        for run in runs_of(rows, _ROWS_TOGETHER):
            values = tf_idf(grams := count_grams(run), self._rarities)
            tables.append(
                sparse.csr_matrix((values, grams[:2]), (len(run), BUCKETS))[:, self._used]
            )
        return sparse.vstack(tables, "csr")

    def branch(self, weights: Values, biases: Values) -> SparseBranch:
        """`weights` has a row for each output, and a column for each bucket that is used."""
        scales = np.maximum(np.abs(weights).max(1), 1e-12) / 127
        steps = np.zeros((BUCKETS, len(weights)), np.int8)
        steps[self._used] = np.rint(weights.T / scales)
        return SparseBranch(self._rarities, steps, scales, biases)


def train_sparse_branch(examples: Examples) -> SparseBranch:
    features, known = _Features(examples.rows), examples.labels != UNLABELLED
    # Macro-F1 counts each label alike, so the loss does too.
    fitted = LogisticRegression(C=_LOOSENESS, class_weight="balanced", max_iter=500)
    fitted.fit(features.table(examples.rows)[known], examples.labels[known])
    weights, biases = fitted.coef_, fitted.intercept_
    if len(weights) == 1:  # of two labels, only the second has weights
        weights, biases = np.vstack([0 * weights, weights]), np.append(0, biases)
    return features.branch(weights, biases)


def train_excerpt_branch(task: LabelledTask) -> SparseBranch:
    """Learn from whole posts first, and then also from the excerpt of each that looks worst."""
    examples, abusive = task.sparse_train or task.train, 1 - task.harmless_index
    posts = [row[1:] or row for row in examples.rows]
    features = _Features(posts)
    table = features.table(posts)
    is_abusive = np.where(examples.labels == UNLABELLED, np.nan, examples.labels == abusive)
    weights, biases = (
        np.zeros((2 + len(task.categories), table.shape[1])),
        np.zeros(2 + len(task.categories)),
    )

    def fit_with_worst(output: int, truths: Values) -> None:
        weights[output], biases[output] = _fit(table, truths)
        worst = _worst_excerpts(examples.rows, features.branch(weights, biases), output)
        both = sparse.vstack([table, features.table(worst)], "csr")
        weights[output], biases[output] = _fit(both, np.tile(truths, 2))

    fit_with_worst(abusive, is_abusive)
    for output, (name, truths) in enumerate(
        zip(task.categories, examples.categories.T, strict=True), 2
    ):
        if name == SELF_HARM:
            fit_with_worst(output, truths)
        else:
            weights[output], biases[output] = _fit(table, np.where(is_abusive == 0, np.nan, truths))
    branch = features.branch(weights, biases)
    of_categories = branch.weights[:, 2:]
    of_categories[np.abs(of_categories) < _SMALLEST_CATEGORY_STEP] = 0
    return branch


def _fit(table: sparse.csr_matrix, truths: Values) -> tuple[Values | float, float]:
    """Return one output's weights and bias, from the rows whose truth is known."""
    known = ~np.isnan(truths)
    if len(set(truths[known])) < 2:
        return 0.0, float(np.log((np.nansum(truths) + 1) / ((truths == 0).sum() + 1)))
    fitted = LogisticRegression(
        C=_LOOSENESS, solver="liblinear", dual=True, tol=0.1, random_state=0
    )
    fitted.fit(table[known], truths[known])
    return fitted.coef_[0], fitted.intercept_[0]


def _worst_excerpts(rows: Sequence[Keys], branch: SparseBranch, output: int) -> list[Keys]:
    worst: list[Keys] = []
    for run in runs_of(rows, _ROWS_TOGETHER):
        keys, (excerpts, counts) = [key for row in run for key in row], excerpts_of_rows(run)
        logits, first = branch.logits_of_runs(keys, excerpts)[:, output], 0
        for count in counts:
            start, end = excerpts[first + logits[first : first + count].argmax()]
            worst.append(keys[start:end])
            first += count
    return worst
