"""Sorted words as arrays, which take a quarter of a list's memory and can be mapped from a file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

ABSENT = -1
CHECK_BITS = 6
_CHECK_MASK = 2**CHECK_BITS - 1

Arrays = Mapping[str, NDArray[Any]]


def word_arrays(words: Sequence[str]) -> Arrays:
    """Return the words' letters, the offset of each word, and a hash table of their rows.

    Below its row, an entry has a few bits of the hash. So a search seldom reads another word.
    """
    encoded = [word.encode() for word in words]
    starts = np.cumsum([0, *(len(word) + 1 for word in encoded)]).astype(np.int32)
    table = np.full(2 * len(words) + 1, ABSENT, np.int32)
    hashes = np.fromiter(map(crc32, encoded), np.int64, len(words))
    entries = np.arange(len(words)) << CHECK_BITS | hashes & _CHECK_MASK
    slots = hashes * len(table) >> 32
    while len(entries):  # a word whose slot is taken tries the one before
        is_free = table[slots] == ABSENT
        table[slots[is_free]] = entries[is_free]
        is_left = table[slots] != entries
        entries, slots = entries[is_left], (slots[is_left] - 1) % len(table)
    letters = np.frombuffer(b"\n".join([*encoded, b""]), np.uint8)
    return {"letters": letters, "starts": starts, "table": table}


class WordList:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        # A memoryview gives one item several times as fast as an array does.
        self._letters, self._starts = arrays["letters"].data, arrays["starts"].data
        self._table = arrays["table"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> str:
        starts = self._starts
        return str(self._letters[starts[row] : starts[row + 1] - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(str(self._letters, "utf-8").split("\n")[:-1])

    def take(self, rows: NDArray[np.integer]) -> list[str]:
        return list(map(self.__getitem__, rows.tolist()))

    def row(self, word: str) -> int:
        wanted, table, starts = word.encode("utf-8", "surrogatepass"), self._table, self._starts
        first = (code := crc32(wanted)) * len(table) >> 32
        for slot in range(first, first - len(table), -1):  # a negative one counts from the end
            if (entry := table[slot]) == ABSENT:
                break
            if not (entry ^ code) & _CHECK_MASK:
                row = entry >> CHECK_BITS
                if self._letters[starts[row] : starts[row + 1] - 1] == wanted:
                    return row
        return ABSENT
