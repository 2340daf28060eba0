"""Count a corpus's n-grams."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lafz.arrays import Ids
from lafz.bundles.ngram_table import MOST_IDS, Entries, NgramTable, entry_keys
from lafz.text.tokens import CLASS_KEYS, LINE_START, UNKNOWN_ID
from lafz_training.data.files import DataError

_LINE_START_ID = CLASS_KEYS.index(LINE_START)
_NGRAMS_A_RUN = 2**18
# After a commoner context, a word seen once is too unlikely to reach the first three.
_RARE_CONTEXT = 8
_PASSAGE = 5  # a run of so many tokens seldom recurs by chance
_STRETCH = 3000  # tokens, a few documents


def count_ngrams(
    stream: Ids, least_counts: Sequence[int], spared: Entries | None = None, shortest: int = 2
) -> NgramTable:
    """`least_counts` are for each length from `shortest` on. No n-gram spans two lines.

    The `spared` keys, which are of the longest n-grams, are kept whatever their counts.
    """
    if stream.max() >= MOST_IDS - 1:
        raise DataError(f"The lexicon is too large: n-grams can tell {MOST_IDS:,} words apart.")
    keys, counts = [], []
    for order, least in enumerate(least_counts, shortest):
        found, times = np.unique(_whole_ngrams(stream, order)[1], return_counts=True)
        kept = times >= least
        if spared is not None and order > len(least_counts):
            kept[found.searchsorted(spared)] = True
        keys.append(found[kept])
        counts.append(times[kept])
    return NgramTable.of(np.concatenate(keys), np.concatenate(counts))


def lone_ngrams(stream: Ids, is_word: NDArray[np.bool_], order: int, most: int) -> Entries:
    """The keys of the n-grams, seen once and ending in a word, that are likeliest to come again.

    They lie where the corpus repeats itself most, as news does. All would take too much memory.
    """
    ends, keys = _whole_ngrams(stream, order)
    useful = (_times_seen(keys) == 1) & is_word[ends]
    useful &= _counts_ending_at(stream, order - 1)[ends - 1] <= _RARE_CONTEXT
    stretches = np.arange(len(stream)) // _STRETCH
    passages = _counts_ending_at(stream, _PASSAGE)
    echoes = np.bincount(stretches, passages > 1) / (1 + np.bincount(stretches, passages > 0))
    ranked: Entries = keys[useful][np.argsort(-echoes[stretches[ends[useful]]], stable=True)]
    return ranked[:most]


def _counts_ending_at(stream: Ids, order: int) -> Ids:
    ends, keys = _whole_ngrams(stream, order)
    counts = np.zeros(len(stream), np.intp)
    counts[ends] = _times_seen(keys)
    return counts


def _times_seen(keys: Entries) -> Ids:
    _, places, times = np.unique(keys, return_inverse=True, return_counts=True)
    return times[places]


def _whole_ngrams(stream: Ids, order: int) -> tuple[Ids, Entries]:
    """Where each ends, and its key. A whole one has no unknown token and lies in one line."""
    ngrams = sliding_window_view(stream, order)
    crosses_lines = (ngrams[:, 1:-1] == _LINE_START_ID).any(1)
    starts = np.flatnonzero((ngrams != UNKNOWN_ID).all(1) & ~crosses_lines)
    runs = np.array_split(starts, 1 + len(starts) // _NGRAMS_A_RUN)
    return starts + order - 1, np.concatenate([entry_keys(ngrams[run]) for run in runs])
