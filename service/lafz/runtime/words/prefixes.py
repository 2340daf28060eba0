"""Whether words begin with a string, in one step.

A string is its rolling hash, so a search can extend it without building it.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats
from lafz.kernels import constant, record
from lafz.kernels.hashed_ids import hashed_id_arrays

_MIXER = 0x9E3779B97F4A7C15
_HASH_BITS, _PER_PART = 32, 8
_STEPS_PER_NAT = constant("STEPS_PER_NAT")


def chunks_of(strings: Iterable[str]) -> NDArray[np.void]:
    """Encode strings that a kernel appends to prefixes. A space starts a new word."""
    steps = []
    for string in strings:
        factor, term = 1, 0
        for letter in string:
            grown = factor * _MIXER % 2**64, (term + ord(letter)) * _MIXER % 2**64
            factor, term = (0, 0) if letter == " " else grown
        steps.append((factor, term))
    return np.array(steps, record("Chunk"))


def prefix_arrays(words: Iterable[str], frequencies: Floats) -> Arrays:
    """Pair each prefix's hash with the level of the commonest word that begins with it."""
    levels = (_STEPS_PER_NAT * (1 + np.log1p(frequencies))).astype(np.uint8)
    letters = np.frombuffer("\n".join([*words, ""]).encode("utf-32-le"), "<u4")
    ends = np.flatnonzero(letters == ord("\n"))
    indices, hashes = np.append(0, ends[:-1] + 1), np.zeros(len(frequencies), np.uint64)
    found = []
    while len(indices):
        found.append(hashes >> 32 << 32 | levels)
        goes_on = letters[indices] != ord("\n")
        indices, levels = indices[goes_on], levels[goes_on]
        hashes = (hashes[goes_on] + letters[indices]) * np.uint64(_MIXER)
        indices = indices + 1
    pairs = np.sort(np.concatenate(found))
    kept = pairs[np.append(np.diff(pairs >> 32) > 0, True)]
    return hashed_id_arrays((kept >> 32).astype(np.uint32), kept & 255, _HASH_BITS, _PER_PART)
