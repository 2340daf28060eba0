"""Sorted words as arrays, which take a quarter of a list's memory and can be mapped from a file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

ABSENT = -1

Arrays = Mapping[str, NDArray[Any]]


def word_arrays(words: Sequence[str]) -> Arrays:
    """Return the words' letters, the offset of each word, and a hash table of their rows."""
    encoded = [word.encode() for word in words]
    starts = np.cumsum([0, *(len(word) + 1 for word in encoded)]).astype(np.int32)
    table = np.full(2 ** (2 * len(words)).bit_length(), ABSENT, np.int32)
    rows, slots = np.arange(len(words)), np.fromiter(map(crc32, encoded), np.int64, len(words))
    while len(rows):  # a word whose slot is taken tries the next
        slots %= len(table)
        is_free = table[slots] == ABSENT
        table[slots[is_free]] = rows[is_free]
        is_left = table[slots] != rows
        rows, slots = rows[is_left], slots[is_left] + 1
    letters = np.frombuffer(b"\n".join([*encoded, b""]), np.uint8)
    return {"letters": letters, "starts": starts, "table": table}


class WordList:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        # A memoryview gives one item several times as fast as an array does.
        self._letters, self._starts = arrays["letters"].data, arrays["starts"].data
        self._table, self._mask = arrays["table"].data, len(arrays["table"]) - 1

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
        wanted, starts = word.encode("utf-8", "surrogatepass"), self._starts
        first = crc32(wanted)
        for slot in range(first, first + self._mask + 1):
            row = self._table[slot & self._mask]
            if row == ABSENT or self._letters[starts[row] : starts[row + 1] - 1] == wanted:
                return row
        return ABSENT
