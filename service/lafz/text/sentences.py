"""Sentences within a run of keys."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from lafz.languages import SENTENCE_MARKS
from lafz.text.tokens import LINE_START

SENTENCE_ENDS = frozenset([*SENTENCE_MARKS, LINE_START])


def sentence_lengths(is_end: NDArray[np.bool_]) -> list[int]:
    """`is_end` marks each token that ends a sentence. The last token always does."""
    ends = [-1, *is_end[:-1].nonzero()[0].tolist(), len(is_end) - 1]
    return [end - before for before, end in pairwise(ends)]


def distances_to_edges(lengths: Sequence[int]) -> NDArray[np.int32]:
    """Return how many tokens of its sentence lie before each token, and how many after it."""
    before = list(chain.from_iterable(map(range, lengths)))
    after = list(chain.from_iterable(map(reversed, map(range, lengths))))
    return np.array([before, after], np.int32).T.copy()
