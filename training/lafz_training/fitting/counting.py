"""Count a corpus's n-grams."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lafz.bundles.ngram_table import MOST_IDS, Ids, NgramTable, entry_keys
from lafz.text.tokens import CLASS_KEYS, LINE_START, UNKNOWN_ID
from lafz_training.data.files import DataError

_LINE_START_ID = CLASS_KEYS.index(LINE_START)
_NGRAMS_A_RUN = 2**18


def count_ngrams(stream: Ids, least_counts: Sequence[int]) -> NgramTable:
    """`least_counts` are for pairs, triples and so on. No n-gram reaches into another line."""
    if stream.max() >= MOST_IDS - 1:
        raise DataError(f"The lexicon is too large: n-grams can tell {MOST_IDS:,} words apart.")
    keys, counts = [], []
    for order, least in enumerate(least_counts, 2):
        ngrams = sliding_window_view(stream, order)
        runs = np.array_split(ngrams, 1 + len(ngrams) // _NGRAMS_A_RUN)
        found, times = np.unique(
            np.concatenate([entry_keys(run[_is_whole(run)]) for run in runs]), return_counts=True
        )
        keys.append(found[times >= least])
        counts.append(times[times >= least])
    return NgramTable.of(np.concatenate(keys), np.concatenate(counts))


def _is_whole(ngrams: Ids) -> Ids:
    crosses_lines = (ngrams[:, 1:-1] == _LINE_START_ID).any(1)
    return np.flatnonzero((ngrams != UNKNOWN_ID).all(1) & ~crosses_lines)
