"""Whether words begin with a string, for thousands of strings in one array step.

A string is its rolling hash, so a search can extend it without building it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats
from lafz.bundles.word_list import Arrays

Hashes = NDArray[np.uint64]

_MIXER = 0x9E3779B97F4A7C15
_SLOTS_A_WORD = 16  # a word adds about three prefixes, so few strings are taken for another
_STEPS_A_NAT = 8


class Chunks(NamedTuple):
    """Strings to extend others with. A space starts a new word."""

    factors: Hashes
    terms: Hashes

    @classmethod
    def of(cls, chunks: Sequence[str]) -> Self:
        steps = []
        for chunk in chunks:
            factor, term = 1, 0
            for letter in chunk:
                grown = factor * _MIXER % 2**64, (term + ord(letter)) * _MIXER % 2**64
                factor, term = (0, 0) if letter == " " else grown
            steps.append((factor, term))
        return cls(*np.array(steps, np.uint64).reshape(-1, 2).T.copy())

    def after(self, hashes: Hashes, chosen: NDArray[np.integer] | slice) -> Hashes:
        return np.asarray(hashes * self.factors[chosen] + self.terms[chosen])


def prefix_arrays(words: Iterable[str], frequencies: Floats) -> Arrays:
    bits = (_SLOTS_A_WORD * len(frequencies)).bit_length()
    shift, table = np.uint64(64 - bits), np.zeros(2**bits, np.uint8)
    levels = (_STEPS_A_NAT * (1 + np.log1p(frequencies))).astype(np.uint8)
    letters = np.frombuffer("\n".join([*words, ""]).encode("utf-32-le"), "<u4")
    ends = np.flatnonzero(letters == ord("\n"))
    places, hashes = np.append(0, ends[:-1] + 1), np.zeros(len(frequencies), np.uint64)
    while len(places):
        np.maximum.at(table, hashes >> shift, levels)
        goes_on = letters[places] != ord("\n")
        places, levels = places[goes_on], levels[goes_on]
        hashes = (hashes[goes_on] + letters[places]) * np.uint64(_MIXER)
        places = places + 1
    return {"table": table}


class Prefixes:
    def __init__(self, arrays: Arrays) -> None:
        self._table = arrays["table"]
        self._shift = np.uint64(65 - len(self._table).bit_length())

    def commonness(self, hashes: Hashes) -> NDArray[np.float32]:
        """0 if no word begins so; else 1 more than the log count of the commonest that does."""
        return np.asarray(self._table[hashes >> self._shift] * np.float32(1 / _STEPS_A_NAT))
