"""Set, on dev text, how much context counts and when a word is flagged or changed."""

import itertools
import random
from collections.abc import Sequence

import numpy as np

from lafz.bundles.manifest import Spelling
from lafz.jobs.spelling.candidates import KnownWords
from lafz.jobs.spelling.doubts import DoubtFinder
from lafz.jobs.spelling.features import AS_TYPED, FIRST_CANDIDATE
from lafz.text.scripts import is_word_in
from lafz_training.materials import Materials
from lafz_training.recipe import SpellingRecipe
from lafz_training.spelling.examples import outcome

_RUN_LENGTH = 50
_CONTEXT_WEIGHTS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
# However much room a budget leaves, a flag must be plausible and a change more right than wrong.
_LEAST_TO_FLAG = 0.2
_LEAST_TO_APPLY = 0.6


def tune(
    spelling: Spelling,
    finder: DoubtFinder,
    materials: Materials,
    recipe: SpellingRecipe,
    rng: random.Random,
) -> Spelling:
    dev, script = materials.dev, materials.vocabulary.script
    starts = range(0, len(dev.stream), _RUN_LENGTH)
    starts_read = rng.sample(starts, min(len(starts), recipe.tuning_words // _RUN_LENGTH + 1))
    clean = [dev.keys[i] for start in starts_read for i in dev.stream[start : start + _RUN_LENGTH]]
    noisy = [
        materials.misspeller.misspell(key, rng)
        if rng.random() < recipe.error_rate and is_word_in(key, script)
        else key
        for key in clean
    ]
    weights = _context_weights(finder, noisy, clean)

    words = sum(is_word_in(key, script) for key in clean)
    wrong, best = [], []
    for doubt in finder.doubts(clean, KnownWords({}, finder.outliner)):
        chances = doubt.chances(weights)
        wrong.append(1.0 if doubt.always_flagged else 1 - chances[AS_TYPED])
        best.append(chances[FIRST_CANDIDATE:].max(initial=0))
    apply_above = _threshold(best, int(recipe.most_changed * words), _LEAST_TO_APPLY)
    flag_above = _threshold(wrong, int(recipe.most_flagged * words), _LEAST_TO_FLAG)
    # A word that is sure enough to be changed is flagged, even where that overruns the budget.
    thresholds = {"apply_above": apply_above, "flag_above": min(flag_above, apply_above)}
    return spelling.model_copy(update={"context_weights": weights, **thresholds})


def _context_weights(
    finder: DoubtFinder, noisy: Sequence[str], clean: Sequence[str]
) -> tuple[float, float]:
    cases = [
        (doubt, outcome(doubt.candidates, clean[doubt.position]))
        for doubt in finder.doubts(noisy, KnownWords({}, finder.outliner))
    ]
    return max(
        itertools.product(_CONTEXT_WEIGHTS, _CONTEXT_WEIGHTS),
        key=lambda weights: sum(np.log(doubt.chances(weights)[truth]) for doubt, truth in cases),
    )


def _threshold(chances: Sequence[float], most_above: int, least: float) -> float:
    ranked = sorted(chances, reverse=True)
    return round(float(max([least, *ranked[most_above : most_above + 1]])), 4)
