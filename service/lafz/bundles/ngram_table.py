"""Counts of runs of token ids, as one sorted array.

An entry's 64 bits hold, from the top: a hash of the context, the id that followed it, and the
log of the count. So a context's followers are neighbours, in the order of their ids.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids

Counts = NDArray[np.float64]
Entries = NDArray[np.uint64]

MOST_IDS = 2**24

_HASH_SHIFT = 34  # each further bit of hash adds a bit an entry to the file
_ID_SHIFT = 8
_COUNT_MASK = 2**_ID_SHIFT - 1
_STEPS_A_DOUBLING = 8
_COUNTS = np.rint(2 ** (np.arange(_COUNT_MASK + 1) / _STEPS_A_DOUBLING))
_MIXER = 0x9E3779B97F4A7C15


def context_hash(context: Sequence[int]) -> int:
    """The bits that its followers' entries share."""
    hashed = 0
    for token in context:
        hashed = (hashed ^ hashed >> 32 ^ token + 1) * _MIXER & 2**64 - 1
    return hashed >> _HASH_SHIFT << _HASH_SHIFT


def entry_keys(ngrams: Ids) -> Entries:
    """For each run along the last axis, its entry with no count."""
    *contexts, last = ngrams.T.astype(np.uint64)
    hashes = np.zeros(last.shape, np.uint64)
    for at, ids in enumerate(contexts):
        hashes = (hashes ^ hashes >> 32 ^ ids + 1 if at else ids + 1) * np.uint64(_MIXER)
    return np.asarray(hashes & np.uint64(2**64 - 2**_HASH_SHIFT) | last << _ID_SHIFT).T


@dataclass(frozen=True)
class NgramTable:
    entries: Entries

    @classmethod
    def of(cls, keys: Entries, counts: NDArray[np.integer]) -> Self:
        steps = np.rint(_STEPS_A_DOUBLING * np.log2(counts)).clip(max=_COUNT_MASK)
        return cls(np.sort(keys | steps.astype(np.uint64)))

    @classmethod
    def read(cls, file: Path | BinaryIO) -> Self:
        with np.load(file) as planes:
            entries = np.zeros(len(planes["0"]), "<u8")
            for place, column in enumerate(entries.view(np.uint8).reshape(-1, 8).T):
                column[:] = planes[str(place)]
        hashes = entries.view("<u4")[1::2]
        np.cumsum(hashes, dtype=np.uint32, out=hashes)
        return cls(entries)

    def write(self, path: Path) -> None:
        """Each hash as its step from the last, and each byte in its own plane, so that it packs."""
        entries = self.entries.astype("<u8")
        hashes = entries.view("<u4")[1::2]
        hashes[1:] = np.diff(hashes)
        planes = enumerate(entries.view(np.uint8).reshape(-1, 8).T)
        np.savez_compressed(path, allow_pickle=False, **{str(i): plane for i, plane in planes})

    def counts(self, ngrams: Ids) -> Counts:
        """Of each run along the last axis; 0 where it was too rare to keep."""
        keys = entry_keys(ngrams)
        if not len(self.entries):
            return np.zeros(keys.shape)
        # Keys in order take the same paths through the table, which the processor then has cached.
        order, places = keys.argsort(None), np.empty(keys.shape, np.intp)
        places.put(order, self.entries.searchsorted(keys.take(order)))
        found = self.entries.take(places, mode="clip")
        return np.where(found ^ keys <= _COUNT_MASK, _COUNTS[found & _COUNT_MASK], 0)

    def count(self, ngram: Sequence[int]) -> float:
        key, entries = context_hash(ngram[:-1]) | ngram[-1] << _ID_SHIFT, self._view
        at = bisect_left(entries, key)
        is_kept = at < len(entries) and entries[at] ^ key <= _COUNT_MASK
        return _COUNTS.item(entries[at] & _COUNT_MASK) if is_kept else 0.0

    def span(self, hashed: int) -> tuple[int, int]:
        """Where a context's followers start and end."""
        start, entries = bisect_left(self._view, hashed), self._view
        if start == len(entries) or (entries[start] ^ hashed) >> _HASH_SHIFT:
            return start, start
        return start, bisect_left(entries, hashed + 2**_HASH_SHIFT, start)

    def followers(self, start: int, end: int) -> tuple[Ids, Counts]:
        """The ids of one context's span, in order, and their counts."""
        found = self.entries[start:end]
        return (found >> _ID_SHIFT & MOST_IDS - 1).astype(np.intp), _COUNTS[found & _COUNT_MASK]

    @cached_property
    def _view(self) -> memoryview:
        """It gives one item several times as fast as an array does."""
        return self.entries.data
