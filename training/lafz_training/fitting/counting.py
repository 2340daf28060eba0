"""Count a corpus's n-grams."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lafz.bundles.ngram_table import MAX_IDS, Entries, NgramTable, entry_keys
from lafz.common.arrays import Ids
from lafz.text.tokens import CLASS_KEYS, LINE_START, UNKNOWN_ID
from lafz_training.data.files import DataError

_LINE_START_ID = CLASS_KEYS.index(LINE_START)
_NGRAMS_PER_RUN = 2**18


def count_ngrams(stream: Ids, least_counts: Sequence[int], shortest: int = 2) -> NgramTable:
    """`least_counts` are for each length from `shortest` on. No n-gram spans two lines."""
    if stream.max() >= MAX_IDS - 1:
        raise DataError(f"The lexicon is too large: n-grams can tell {MAX_IDS:,} words apart.")
    keys, counts = [], []
    for order, least in enumerate(least_counts, shortest):
        found, times = np.unique(_whole_ngrams(stream, order), return_counts=True)
        kept = times >= least
        keys.append(found[kept])
        counts.append(times[kept])
    return NgramTable.of(np.concatenate(keys), np.concatenate(counts))


def _whole_ngrams(stream: Ids, order: int) -> Entries:
    """The key of each n-gram that has no unknown token and lies in one line."""
    ngrams = sliding_window_view(stream, order)
    crosses_lines = (ngrams[:, 1:-1] == _LINE_START_ID).any(1)
    starts = np.flatnonzero((ngrams != UNKNOWN_ID).all(1) & ~crosses_lines)
    runs = np.array_split(starts, 1 + len(starts) // _NGRAMS_PER_RUN)
    return np.concatenate([entry_keys(ngrams[run]) for run in runs])
