"""Spot a rare spelling of a common word, such as "elction", that the corpus has a few times.

The ranker lets these pass, because it learns from dev text, whose own slips count as right.
"""

import numpy as np

from lafz.jobs.ranking import Columns
from lafz.jobs.spelling.features import AS_TYPED, FIRST_CANDIDATE

_TIMES_AS_COMMON = 50
_LEAST_LENGTH = 6  # one edit from a shorter word is too often another word


def is_rare_variant(columns: Columns) -> bool:
    in_a_list = columns["listed"][AS_TYPED] or columns["per_billion"][AS_TYPED]
    if in_a_list or columns["length"][AS_TYPED] < _LEAST_LENGTH:
        return False
    counts = np.expm1(columns["count"]).round()
    alike = (columns["distance"] == 1) & (columns["outline_distance"] == 0)
    return bool(counts[alike].max(initial=0) >= _TIMES_AS_COMMON * counts[AS_TYPED] > 0)


def as_if_unseen(columns: Columns) -> Columns:
    counts = columns["count"].copy()
    counts[:FIRST_CANDIDATE] = 0
    return {**columns, "count": counts, "typed_count": np.zeros_like(counts)}
