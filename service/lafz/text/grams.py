"""A text as hashed words, word pairs and runs of characters, weighted by TF-IDF."""

import zlib

import numpy as np
from numpy.typing import NDArray

from lafz.text.tokens import Keys

_WORD_BITS, _CHARACTER_BITS = 17, 18
_WORD_BUCKETS = 2**_WORD_BITS
BUCKETS = _WORD_BUCKETS + 2**_CHARACTER_BITS

_LONGEST_RUN = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Grams = tuple[NDArray[np.intp], NDArray[np.intp]]  # the buckets that a text has, and how often


def count_grams(keys: Keys) -> Grams:
    words = np.array([zlib.crc32(key.encode()) for key in keys], np.uint64) * _MIXER
    letters = np.frombuffer(f" {' '.join(keys)} ".encode("utf-32-le"), "<u4").astype(np.uint64)
    runs = [letters * _MIXER]
    for length in range(2, _LONGEST_RUN + 1):
        runs.append(_extend(runs[-1][:-1], letters[length - 1 :]))
    buckets = [
        np.concatenate([words, _extend(words[:-1], words[1:])]) >> 64 - _WORD_BITS,
        _WORD_BUCKETS + (np.concatenate(runs[1:]) >> 64 - _CHARACTER_BITS),
    ]
    return np.unique(np.concatenate(buckets).astype(np.intp), return_counts=True)


def tf_idf(grams: Grams, rarities: NDArray[np.uint8]) -> NDArray[np.float64]:
    """A value for each of the text's buckets. Words and characters each have unit length."""
    buckets, counts = grams
    values: NDArray[np.float64] = (1 + np.log(counts)) * rarities[buckets]
    for part in np.split(values, [buckets.searchsorted(_WORD_BUCKETS)]):
        part /= np.linalg.norm(part) or 1
    return values


def _extend(hashes: NDArray[np.uint64], symbols: NDArray[np.uint64]) -> NDArray[np.uint64]:
    extended: NDArray[np.uint64] = (hashes ^ hashes >> 29 ^ symbols) * _MIXER
    return extended
