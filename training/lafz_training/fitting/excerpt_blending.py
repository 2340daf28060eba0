"""Calibrate a classifier that scores excerpts, by its answers for whole dev posts."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from lafz.bundles.sparse import SparseBranch
from lafz.text.categories import SELF_HARM
from lafz.text.excerpts import excerpts_of_rows, length_discount
from lafz_training.data.labelled import UNLABELLED, Examples, LabelledTask
from lafz_training.measures import calibration_error, macro_f1
from lafz_training.toolkit import Classifier

Values = NDArray[np.float64]

_EVEN = np.array([0.5, 0.5, 0.0])  # the two branches' weights, and the bias
# In log-odds. Real messages are less plain than the written ones that its bias is fitted on.
_SELF_HARM_LEAN = 0.7
_CATEGORY_PULL = 4  # dev has few rows of some categories, so their biases stay near 0


class Scored(NamedTuple):
    """Dev posts, with a row for each of their excerpts."""

    odds: Values  # for each branch, the log-odds of abuse and then of each category
    discounts: Values
    firsts: NDArray[np.intp]  # the first excerpt of each post
    truths: Values  # a row for each post; NaN where it is not known

    @classmethod
    def of(
        cls, dev: Examples, task: LabelledTask, classifier: Classifier, branch: SparseBranch
    ) -> Self:
        logits, harmless = [], task.harmless_index
        for row in dev.rows:
            runs, _ = excerpts_of_rows([row])
            network = classifier.network_logits_of_runs([row], runs)
            logits.append(np.stack([network, branch.logits_of_runs(row, runs)], -1))
        counts, joined = np.array(list(map(len, logits))), np.concatenate(logits)
        odds = np.hstack([joined[:, [1 - harmless]] - joined[:, [harmless]], joined[:, 2:]])
        discounts = np.repeat([length_discount(len(row) - 1) for row in dev.rows], counts)
        is_abusive = np.where(dev.labels == UNLABELLED, np.nan, dev.labels != harmless)
        return cls(
            odds, discounts, counts.cumsum() - counts, np.column_stack([is_abusive, dev.categories])
        )

    def abuse(self, blend: Values) -> Values:
        """Return each excerpt's probability of abuse."""
        return np.asarray(special.expit(self.odds[:, 0] @ blend[:2] + blend[2] - self.discounts))

    def outcomes(self, probabilities: Values, column: int) -> tuple[Values, Values]:
        """Return the highest probability of each post whose truth is known, and that truth."""
        known = ~np.isnan(self.truths[:, column])
        return np.maximum.reduceat(probabilities, self.firsts)[known], self.truths[known, column]


def calibrate(devs: Mapping[str, Scored], task: LabelledTask) -> tuple[Values, Values]:
    """Return the branches' weights, and the bias of each output."""

    def abuse_loss(blend: Values) -> float:
        losses = sum(_log_loss(*dev.outcomes(dev.abuse(blend), 0)) for dev in devs.values())
        return losses + float(np.square(blend - _EVEN).sum())

    bounds = [(0, None), (0, None), (None, None)]
    blend = optimize.minimize(abuse_loss, _EVEN, bounds=bounds, method="Nelder-Mead").x

    def category_loss(bias: float, column: int, name: str) -> float:
        losses = _CATEGORY_PULL * bias**2
        for dev in devs.values():
            odds = dev.odds[:, column] @ blend[:2] + bias
            is_alone = name == SELF_HARM
            found = (
                special.expit(odds - dev.discounts)
                if is_alone
                else special.expit(odds) * dev.abuse(blend)
            )
            losses += _log_loss(*dev.outcomes(found, column))
        return losses

    biases = [0.0, 0.0]
    biases[1 - task.harmless_index] = blend[2] + task.lean
    biases += [
        optimize.minimize_scalar(category_loss, args=one).x for one in enumerate(task.categories, 1)
    ]
    biases[2 + task.categories.index(SELF_HARM)] += _SELF_HARM_LEAN
    return blend[:2].round(4), np.round(biases, 4)


def scores_of(devs: Mapping[str, Scored], weights: Values, bias: float) -> dict[str, float]:
    scores = {}
    for source, dev in devs.items():
        probabilities, truths = dev.outcomes(dev.abuse(np.append(weights, bias)), 0)
        answers = probabilities >= 0.5
        scores[f"dev_macro_f1_on_{source}" if source else "dev_macro_f1"] = macro_f1(
            truths.astype(int), answers.astype(int)
        )
        if not source:
            confidence = np.maximum(probabilities, 1 - probabilities)
            scores["dev_accuracy"] = float(np.mean(answers == truths))
            scores["dev_calibration_error"] = calibration_error(confidence, answers == truths)
    return scores


def _log_loss(probabilities: Values, truths: Values) -> float:
    return float(-np.log(np.where(truths, probabilities, 1 - probabilities).clip(1e-6)).sum())
