"""Spot a rare spelling of a common word, such as "elction", that the corpus has a few times.

The ranker lets these pass, because it learns from dev text, whose own slips count as right.
"""

from collections.abc import Mapping

import numpy as np

from lafz.common.arrays import Floats
from lafz.jobs.spelling.suspects import AS_TYPED, FIRST_CANDIDATE

_TIMES_AS_COMMON = 50
_TIMES_AS_COMMON_IN_LISTS = 500  # frequency lists come from the web, and hold its slips too
_MIN_LENGTH = 6  # one edit from a shorter word is too often another word


def is_rare_variant(features: Floats, columns: Mapping[str, int]) -> bool:
    """Whether a word is a rare spelling of a candidate.

    `features` has a row for each hypothesis, and `columns` maps each feature's name to its column.
    """
    typed = features[AS_TYPED].tolist()
    if not typed[columns["count"]] or typed[columns["length"]] < _MIN_LENGTH:
        return False
    if typed[columns["listed"]] or typed[columns["typed_lemma_count"]]:
        return False
    counts, in_lists = (np.expm1(features[:, columns[n]]).round() for n in ("count", "per_billion"))
    alike = (features[:, columns["distance"]] == 1) & (
        features[:, columns["phonetic_distance"]] == 0
    )
    alike &= in_lists >= _TIMES_AS_COMMON_IN_LISTS * in_lists[AS_TYPED]
    return bool((counts[alike] >= _TIMES_AS_COMMON * counts[AS_TYPED]).any())


def make_unseen(features: Floats, columns: Mapping[str, int]) -> None:
    features[:FIRST_CANDIDATE, columns["count"]] = features[:, columns["typed_count"]] = 0
