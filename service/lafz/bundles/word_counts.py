"""How often each of several languages has a word, or a run of letters within a word."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

_ORDER = 4
_START, _END, _WHOLE = "^", "$", "="
_NEW_WORD_CHANCE = 0.08
_SMOOTHING = 4.0
_LETTERS = 28


def _windows(word: str) -> list[str]:
    """For each letter, and for the word's end, the longest run that ends with it."""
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
        """For each language, its words' shares, and the words that show how it is spelt."""
        columns = []
        for own_shares, words in zip(shares, own_words, strict=True):
            column = {_WHOLE + word: share for word, share in own_shares.items()}
            windows = (window for word in words for window in _windows(word))
            for run in (window[start:] for window in windows for start in range(_ORDER)):
                for entry in (run, _context(run)):
                    column[entry] = column.get(entry, 0) + 1
            columns.append((_hashes(list(column)), np.log(list(column.values()))))
        hashes = np.unique(np.concatenate([own for own, _ in columns]))
        values = np.full((len(hashes), len(columns)), -np.inf, np.float16)
        for at, (own, logs) in enumerate(columns):
            values[hashes.searchsorted(own), at] = logs
        return cls(hashes, values)

    @classmethod
    def read(cls, file: BinaryIO) -> Self:
        with np.load(file) as stored:
            return cls(np.cumsum(stored["steps"], dtype=np.uint32), stored["values"])

    def write(self, path: Path) -> None:
        steps = np.diff(self.hashes, prepend=np.uint32(0))
        np.savez_compressed(path, steps=steps, values=np.asfortranarray(self.values))

    def log_chances(self, words: Sequence[str]) -> NDArray[np.float64]:
        """For each word and language: a row for the word, and a row for its letters alone."""
        windows = [window for word in words for window in _windows(word)]
        runs = [window[-length:] for length in range(1, _ORDER + 1) for window in windows]
        hashes = _hashes([*(_WHOLE + word for word in words), *runs, *map(_context, runs)])
        places = np.minimum(self.hashes.searchsorted(hashes), len(self.hashes) - 1)
        found = np.exp(self.values[places], dtype=float) * (self.hashes[places] == hashes)[:, None]
        counts, totals = found[len(words) :].reshape(2, _ORDER, len(windows), -1)
        chances = np.array(1 / _LETTERS)
        for count, total in zip(counts, totals + _SMOOTHING, strict=True):
            chances = (count + _SMOOTHING * chances) / total
        starts = list(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
        by_letters = np.add.reduceat(np.log(chances), starts)
        whole = found[: len(words)] + _NEW_WORD_CHANCE * np.exp(by_letters)
        return np.stack([np.log(whole + 1e-300), by_letters], 1)
