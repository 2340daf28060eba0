"""Set, from calibrated chances on dev text, when a word is flagged and when it is changed."""

from collections.abc import Sequence

from lafz.toolkit import spelling
from lafz_training.recipe import SpellingRecipe

# A wrong change is taken to cost three times what a right one gains, so one pays above 3 in 4.
_COST_OF_A_WRONG_CHANGE = 3
_LEAST_TO_APPLY = _COST_OF_A_WRONG_CHANGE / (1 + _COST_OF_A_WRONG_CHANGE)


def thresholds(
    needless: Sequence[spelling.Suspect], words: int, recipe: SpellingRecipe
) -> dict[str, float]:
    """`needless` are the suspects that are right, in a text of so many `words`."""
    wrong = [
        1.0 if suspect.always_flagged else suspect.chance_wrong
        for suspect in needless
        if spelling.is_flagged(suspect, flag_above=0)
    ]
    best = [suspect.candidate_chances.max(initial=0) for suspect in needless]
    apply_above = _threshold(best, int(recipe.most_changed * words), _LEAST_TO_APPLY)
    flag_above = _threshold(wrong, int(recipe.most_flagged * words), recipe.least_to_flag)
    # A word that is sure enough to be changed is flagged, even where that overruns the budget.
    return {"apply_above": apply_above, "flag_above": min(flag_above, apply_above)}


def _threshold(chances: Sequence[float], most_above: int, least: float) -> float:
    ranked = sorted(chances, reverse=True)
    return round(float(max([least, *ranked[most_above : most_above + 1]])), 4)
