"""How often each of several languages has a word, or a run of letters within a word."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array, check_sorted
from lafz.bundles.word_list import Arrays
from lafz.kernels import Struct, constant, kernel, packed, struct
from lafz.kernels.hashed_ids import hashed_id_arrays, hashed_ids_struct

_ORDER = constant("LONGEST_RUN")
_ENTRIES_PER_PART = 2
_START, _END, _WHOLE = "^", "$", "="
_log_probabilities = kernel("word_log_probabilities")


def _windows(word: str) -> list[str]:
    """Return the longest n-gram that ends with each letter, and with the word's end."""
    padded = _START * (_ORDER - 1) + word + _END
    return [padded[start : start + _ORDER] for start in range(len(word) + 1)]


def _hashes(entries: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, entries)), np.uint32, len(entries))


def _context(run: str) -> str:
    return run[:-1] + "?"


@dataclass(frozen=True)
class WordCounts:
    hashes: NDArray[np.uint32]  # sorted
    values: NDArray[np.float16]  # a column for each language: the log of a share or of a count

    @classmethod
    def of(cls, shares: Sequence[Mapping[str, float]], own_words: Sequence[Sequence[str]]) -> Self:
        """Build the table from each language's word shares and its example spellings."""
        columns = []
        for own_shares, words in zip(shares, own_words, strict=True):
            column = {_WHOLE + word: share for word, share in own_shares.items()}
            windows = (window for word in words for window in _windows(word))
            for run in (window[start:] for window in windows for start in range(_ORDER)):
                for entry in (run, _context(run)):
                    column[entry] = column.get(entry, 0) + 1
            columns.append((_hashes(list(column)), np.log(list(column.values()))))
        hashes = np.unique(np.concatenate([column_hashes for column_hashes, _ in columns]))
        values = np.full((len(hashes), len(columns)), -np.inf, np.float16)
        for index, (column_hashes, logs) in enumerate(columns):
            values[hashes.searchsorted(column_hashes), index] = logs
        return cls(hashes, values)

    @classmethod
    def read(cls, file: BinaryIO, languages: int) -> Self:
        with np.load(file) as stored:
            hashes, values = np.cumsum(stored["steps"], dtype=np.uint32), stored["values"]
        check_sorted("hashes", hashes)
        check_array("values", np.exp(values, dtype=np.float32), (len(hashes), languages))
        return cls(hashes, values)

    def write(self, path: Path) -> None:
        steps = np.diff(self.hashes, prepend=np.uint32(0))
        np.savez_compressed(path, steps=steps, values=np.asfortranarray(self.values))

    def arrays(self) -> Arrays:
        """Return the arrays that the kernels read."""
        bits = np.exp(self.values, dtype=np.float32, order="C").view(np.uint32)
        counts = ((bits + 2**15) >> 16).astype(np.uint16)
        as_bytes = counts.view(f"V{counts.strides[0]}")[:, 0]  # these sort far faster than rows
        _, firsts, rows = np.unique(as_bytes, return_index=True, return_inverse=True)
        table = hashed_id_arrays(self.hashes, rows, 32, _ENTRIES_PER_PART)
        return {**table, "counts": counts[firsts]}


def word_counts_struct(arrays: Arrays) -> Struct:
    return struct(
        "WordCounts",
        rows=hashed_ids_struct(arrays),
        counts=arrays["counts"],
        languages=arrays["counts"].shape[1],
    )


class WordProbabilities:
    def __init__(self, arrays: Arrays) -> None:
        self._languages, self.struct = arrays["counts"].shape[1], word_counts_struct(arrays)

    def __call__(self, words: Sequence[str]) -> NDArray[np.float64]:
        """Return each word's log probability in each language, and that of its letters alone."""
        found = np.empty((len(words), 2, self._languages))
        _log_probabilities(self.struct, packed(words), len(words), found)
        return found
