"""Whether words begin with a string, in one step.

A string is its rolling hash, so a search can extend it without building it.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats
from lafz.kernels import Struct, constant, record, struct

_MIXER = 0x9E3779B97F4A7C15
_SLOTS_PER_WORD = 14  # a word adds about three prefixes, so few strings are taken for another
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
    table = np.zeros(_SLOTS_PER_WORD * len(frequencies) + 1, np.uint8)
    levels = (_STEPS_PER_NAT * (1 + np.log1p(frequencies))).astype(np.uint8)
    letters = np.frombuffer("\n".join([*words, ""]).encode("utf-32-le"), "<u4")
    ends = np.flatnonzero(letters == ord("\n"))
    indices, hashes = np.append(0, ends[:-1] + 1), np.zeros(len(frequencies), np.uint64)
    while len(indices):
        np.maximum.at(table, (hashes >> 32) * np.uint64(len(table)) >> 32, levels)
        goes_on = letters[indices] != ord("\n")
        indices, levels = indices[goes_on], levels[goes_on]
        hashes = (hashes[goes_on] + letters[indices]) * np.uint64(_MIXER)
        indices = indices + 1
    return {"table": table}


def prefixes_of(arrays: Arrays) -> Struct:
    return struct("Prefixes", table=arrays["table"], size=len(arrays["table"]))
