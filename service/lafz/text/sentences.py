"""Sentences within a run of keys."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Ids
from lafz.languages import SENTENCE_MARKS
from lafz.text.tokens import LINE_START

SENTENCE_ENDS = frozenset([*SENTENCE_MARKS, LINE_START])


def sentence_lengths(is_end: NDArray[np.bool_]) -> Ids:
    """`is_end` marks each token that ends a sentence. The last token always does."""
    (ends,) = is_end[:-1].nonzero()
    return np.diff(ends, prepend=-1, append=len(is_end) - 1)


def distances_to_edges(lengths: Sequence[int] | Ids) -> NDArray[np.int32]:
    """Return how many tokens of its sentence lie before each token, and how many after it."""
    ends = np.cumsum(lengths)
    after = ends.repeat(lengths) - 1 - np.arange(ends[-1])
    return np.stack([np.repeat(lengths, lengths) - 1 - after, after], 1).astype(np.int32)
