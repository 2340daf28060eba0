"""Spot a rare spelling of a common word, such as "elction", that the corpus has a few times.

The ranker lets these pass, because it learns from dev text, whose own slips count as right.
"""

import numpy as np
from numpy.typing import NDArray

from lafz.jobs.spelling.candidates import Hypotheses
from lafz.runtime.ranker import Columns

_TIMES_AS_COMMON = 50
_TIMES_AS_COMMON_IN_LISTS = 500  # frequency lists come from the web, and hold its slips too
_LEAST_LENGTH = 6  # one edit from a shorter word is too often another word


def rare_variants(hypotheses: Hypotheses, columns: Columns) -> NDArray[np.bool_]:
    """An entry for each suspect word."""
    typed, counts = hypotheses.bounds[:-1], np.expm1(columns["count"]).round()
    alike = (columns["distance"] == 1) & (columns["phonetic_distance"] == 0)
    in_lists = np.expm1(columns["per_billion"]).round()
    alike &= in_lists >= _TIMES_AS_COMMON_IN_LISTS * in_lists[hypotheses.typed]
    is_variant: NDArray[np.bool_] = (
        (columns["listed"][typed] == 0)
        & (columns["typed_lemma_count"][typed] == 0)
        & (columns["length"][typed] >= _LEAST_LENGTH)
        & (counts[typed] > 0)
        & (np.maximum.reduceat(counts * alike, typed) >= _TIMES_AS_COMMON * counts[typed])
    )
    return is_variant


def as_if_unseen(hypotheses: Hypotheses, columns: Columns, words: NDArray[np.bool_]) -> Columns:
    own = np.repeat(words, np.diff(hypotheses.bounds))
    return {
        **columns,
        "count": columns["count"] * ~(own & (columns["as_typed"] | columns["not_found"])),
        "typed_count": columns["typed_count"] * ~own,
    }
