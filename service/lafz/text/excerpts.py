"""Cut a post into overlapping excerpts. Its worst excerpt decides whether it is abusive."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lafz.text.sentences import SENTENCE_ENDS
from lafz.text.tokens import Keys

Excerpt = tuple[int, int]  # the index of its first key, and of the one after its last

LONGEST_EXCERPT = 48  # keys; it is also the length of a long post

_SIZES_AND_STRIDES = (7, 3), (20, 10)
_CLAUSE_ENDS = SENTENCE_ENDS | set(",;\u060c")
_LARGEST_DISCOUNT = 1.5


def excerpts_of(keys: Keys) -> list[Excerpt]:
    """Return the whole row, its sentences, its clauses, and runs of a few fixed sizes.

    A row begins with `LINE_START`. No excerpt has that key, unless the row has no other.
    """
    size = len(keys)
    excerpts = {(min(1, size - 1), size)}
    if cuts := [index + 1 for index in range(1, size - 1) if keys[index] in _CLAUSE_ENDS]:
        sentence_cuts = [cut for cut in cuts if keys[cut - 1] in SENTENCE_ENDS]
        for edges in (cuts, sentence_cuts):
            parts = pairwise([1, *edges, size])
            excerpts.update((start, end) for start, end in parts if end - start > 1)
    for length, stride in _SIZES_AND_STRIDES:
        if size - 1 > length:
            starts = [*range(1, size - length, stride), size - length]
            excerpts.update((start, start + length) for start in starts)
    return sorted((start, end) for start, end in excerpts if end - start <= LONGEST_EXCERPT)


def excerpts_of_rows(rows: Sequence[Keys]) -> tuple[NDArray[np.int32], list[int]]:
    """Return the excerpts of rows that are laid end to end, and how many each row has."""
    by_row, offset, excerpts = list(map(excerpts_of, rows)), 0, list[Excerpt]()
    for row, row_excerpts in zip(rows, by_row, strict=True):
        excerpts += [(offset + start, offset + end) for start, end in row_excerpts]
        offset += len(row)
    return np.array(excerpts, np.int32), list(map(len, by_row))


def length_discount(key_count: int) -> float:
    """Return what to take from the log-odds of each excerpt of a text.

    Twice the text has twice the excerpts that may be wrongly flagged, so each needs twice the odds.
    The discount has a limit, so that no amount of harmless text hides plain abuse.
    """
    return min(_LARGEST_DISCOUNT, math.log(max(1, key_count / LONGEST_EXCERPT)))
