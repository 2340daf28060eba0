"""Let each stretch of a text learn from the others, since a text seldom changes its language."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.text.tokens import Keys

Values = NDArray[np.float64]

_REACH = 2  # stretches on each side that count in full
_STRETCHES_FROM_AFAR = 6  # all the others together count as at most so many
# The probability that a stretch is in a language of its own, for each of its first words.
_CHANGE_PER_WORD, _MAX_WORDS = 0.015, 10


def among_neighbours(likelihoods: Values, priors: Values, stretches: Sequence[Keys]) -> Values:
    """Each stretch's probability of each language, given its own words and those around it."""
    if len(stretches) == 1:
        return _normalised(likelihoods * priors)
    priors = priors / priors.sum()
    change = _CHANGE_PER_WORD * np.minimum(list(map(len, stretches)), _MAX_WORDS)[:, None]
    # What each says about the language around it. A repeated stretch is no new evidence.
    evidence = np.log((1 - change) * likelihoods / (likelihoods @ priors)[:, None] + change)
    copies = Counter(map(frozenset, stretches))
    shared = evidence / np.array([copies[frozenset(keys)] for keys in stretches])[:, None]

    sums, rows = (
        np.concatenate([np.zeros_like(shared[:1]), shared.cumsum(0)]),
        np.arange(len(shared)),
    )
    near = sums[np.minimum(rows + _REACH + 1, len(rows))] - sums[np.maximum(rows - _REACH, 0)]
    far_weight = min(1, _STRETCHES_FROM_AFAR / len(copies))
    logits = (1 - far_weight) * (near - shared) + far_weight * (sums[-1] - evidence)
    around = _normalised(priors * np.exp(logits - logits.max(1, keepdims=True)))
    return _normalised(likelihoods * ((1 - change) * around + change * priors))


def _normalised(odds: Values) -> Values:
    return np.asarray(odds / odds.sum(1, keepdims=True))
