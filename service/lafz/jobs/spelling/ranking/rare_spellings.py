"""Spot a rare spelling of a common word, such as "elction", that the corpus has a few times.

The ranker lets these pass, because it learns from dev text, whose own slips count as right.
"""

from collections.abc import Mapping

import numpy as np

from lafz.common.arrays import Floats
from lafz.jobs.spelling.suspects import AS_TYPED, FIRST_CANDIDATE

_TIMES_AS_COMMON = 50
_TIMES_AS_COMMON_IN_LISTS = 500  # frequency lists come from the web, and hold its slips too
_LEAST_LENGTH = 6  # one edit from a shorter word is too often another word


def is_rare_variant(features: Floats, places: Mapping[str, int]) -> bool:
    """`features` are of one word's hypotheses, and `places` has each one's column."""
    typed = features[AS_TYPED].tolist()
    if not typed[places["count"]] or typed[places["length"]] < _LEAST_LENGTH:
        return False
    if typed[places["listed"]] or typed[places["typed_lemma_count"]]:
        return False
    counts, in_lists = (np.expm1(features[:, places[n]]).round() for n in ("count", "per_billion"))
    alike = (features[:, places["distance"]] == 1) & (features[:, places["phonetic_distance"]] == 0)
    alike &= in_lists >= _TIMES_AS_COMMON_IN_LISTS * in_lists[AS_TYPED]
    return bool((counts[alike] >= _TIMES_AS_COMMON * counts[AS_TYPED]).any())


def make_unseen(features: Floats, places: Mapping[str, int]) -> None:
    features[:FIRST_CANDIDATE, places["count"]] = features[:, places["typed_count"]] = 0
