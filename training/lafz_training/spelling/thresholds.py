"""Calibrate the probabilities on real text, and set when a word is flagged or changed."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from lafz_training.recipe import SpellingRecipe
from lafz_training.toolkit import spelling

_MAX_SHIFT = 3.0


def calibration(judged: Sequence[tuple[spelling.Suspect, bool]]) -> dict[str, float]:
    """For each kind of suspect, fit the shift in log-odds that best predicts real errors."""
    shifts = {}
    for suspicion in {suspect.suspicion for suspect, _ in judged}:
        of_this_kind = [
            (one.error_probability, is_wrong)
            for one, is_wrong in judged
            if one.suspicion is suspicion
        ]
        probabilities, truths = np.array(of_this_kind).T
        if truths.any():
            shifts[suspicion.value] = _shift(
                special.logit(probabilities.clip(1e-4, 1 - 1e-4)), truths
            )
    return dict(sorted(shifts.items()))


def thresholds(
    needless: Sequence[spelling.Suspect], words: int, recipe: SpellingRecipe
) -> dict[str, float]:
    """`needless` are the suspects that are right, in a text of so many `words`."""
    limits = spelling.Limits(recipe.least_to_flag, suggest_above=0)
    best = [suspect.best_probability for suspect in needless if limits.is_doubtful(suspect)]
    apply_above = _threshold(best, int(recipe.most_changed * words), recipe.least_to_apply)
    suggest_above = _threshold(best, int(recipe.most_flagged * words), recipe.least_to_suggest)
    # A word that is sure enough to be changed is flagged, even where that overruns the budget.
    return {
        "apply_above": apply_above,
        "flag_above": min(recipe.least_to_flag, apply_above),
        "confused_above": recipe.least_to_flag_confused,
        "common_above": recipe.least_to_flag_common,
        "suggest_above": min(suggest_above, apply_above),
    }


def _shift(log_odds: np.ndarray, truths: np.ndarray) -> float:
    def loss(shift: float) -> float:
        return float(np.logaddexp(0, (1 - 2 * truths) * (log_odds + shift)).sum())

    return round(optimize.minimize_scalar(loss, bounds=(-_MAX_SHIFT, _MAX_SHIFT)).x.item(), 3)  # type: ignore[no-any-return]


def _threshold(probabilities: Sequence[float], most_above: int, least: float) -> float:
    ranked = sorted(probabilities, reverse=True)
    return round(float(max([least, *ranked[most_above : most_above + 1]])), 4)
