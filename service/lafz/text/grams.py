"""Texts as hashed words, word pairs and runs of characters, weighted by TF-IDF."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Ids
from lafz.text.tokens import Keys

_WORD_BITS, _CHARACTER_BITS = 17, 18
_WORD_BUCKETS = 2**_WORD_BITS
BUCKETS = _WORD_BUCKETS + 2**_CHARACTER_BITS

_LONGEST_RUN = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)

_Hashes = NDArray[np.uint64]


class Grams(NamedTuple):
    """Hashed n-grams of several texts: a sorted entry for each bucket that each text has."""

    owners: Ids
    buckets: Ids
    counts: Ids


def count_grams(rows: Sequence[Keys]) -> Grams:
    words = np.array([zlib.crc32(key.encode()) for keys in rows for key in keys], np.uint64)
    texts = [f" {' '.join(keys)} " for keys in rows]
    letters = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4").astype(np.uint64)
    indices = np.arange(len(rows)) * BUCKETS
    words *= _MIXER
    of_words, of_letters = (indices.repeat(list(map(len, group))) for group in (rows, texts))
    cells = [
        _cells(words, of_words, 1, _WORD_BITS),
        _cells(_extend(words[:-1], words[1:]), of_words, 2, _WORD_BITS),
    ]
    runs = letters * _MIXER
    for length in range(2, _LONGEST_RUN + 1):
        runs = _extend(runs[:-1], letters[length - 1 :])
        cells.append(_WORD_BUCKETS + _cells(runs, of_letters, length, _CHARACTER_BITS))
    found, counts = np.unique(np.concatenate(cells), return_counts=True)
    return Grams(*np.divmod(found, BUCKETS), counts)


def tf_idf(grams: Grams, rarities: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Return each entry's TF-IDF. A text's word part and its character part each have length 1."""
    values = (1 + np.log(grams.counts)) * rarities[grams.buckets]
    parts = 2 * grams.owners + (grams.buckets >= _WORD_BUCKETS)
    lengths = np.sqrt(np.bincount(parts, values * values))
    return np.asarray(values / np.where(lengths, lengths, 1)[parts])


def _cells(runs: _Hashes, indices: Ids, length: int, bits: int) -> Ids:
    """Hash the n-grams of one length into buckets, leaving out those that span two texts."""
    firsts = indices[: len(runs)]
    cells: Ids = firsts + (runs >> 64 - bits).astype(np.intp)
    return np.asarray(cells[firsts == indices[length - 1 :]])


def _extend(hashes: _Hashes, symbols: _Hashes) -> _Hashes:
    extended: _Hashes = (hashes ^ hashes >> 29 ^ symbols) * _MIXER
    return extended
