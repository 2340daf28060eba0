"""How often each of several languages has a word, or a run of letters within a word."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

_ORDER = 4
_START, _END, _WHOLE = "^", "$", "="
_NEW_WORD_CHANCE = 0.08
_SMOOTHING = 4.0
_LETTERS = 28


def _runs(word: str) -> Iterator[str]:
    """For each letter and each order, the run that ends with it."""
    padded = _START * (_ORDER - 1) + word + _END
    ends = range(_ORDER, len(padded) + 1)
    return (padded[end - length : end] for length in range(1, _ORDER + 1) for end in ends)


def _hashes(entries: Sequence[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(entry.encode()) for entry in entries], np.uint32)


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
            for run in (run for word in words for run in _runs(word)):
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

    def log_chances(self, word: str) -> NDArray[np.float64]:
        """In each language: a row for the word, and a row for its letters alone."""
        runs = list(_runs(word))
        hashes = _hashes([_WHOLE + word, *runs, *map(_context, runs)])
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        found = np.exp(self.values[places], dtype=float) * (self.hashes[places] == hashes)[:, None]
        counts, totals = found[1:].reshape(2, _ORDER, len(word) + 1, -1)
        chances = np.full(counts.shape[1:], 1 / _LETTERS)
        for count, total in zip(counts, totals, strict=True):
            chances = (count + _SMOOTHING * chances) / (total + _SMOOTHING)
        by_letters = np.log(chances).sum(0)
        return np.array(
            [np.log(found[0] + _NEW_WORD_CHANCE * np.exp(by_letters) + 1e-300), by_letters]
        )
