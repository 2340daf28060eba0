"""Counts of runs of token ids, as one sorted array. The header beside this gives its layout."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.checks import check_array, check_sorted
from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Ids
from lafz.kernels import Struct, constant, kernel, struct
from lafz.kernels.hashed_ids import hashed_id_arrays, hashed_ids_struct

Entries = NDArray[np.uint64]

MAX_IDS = constant("MAX_IDS")

_COUNT_MASK = constant("COUNT_MASK")
_ID_SHIFT, _HASH_SHIFT = constant("ID_SHIFT"), constant("HASH_SHIFT")
_STEPS_PER_DOUBLING = 8
_ENTRIES_PER_PART = 16
_COUNTS = np.rint(2 ** (np.arange(_COUNT_MASK + 1) / _STEPS_PER_DOUBLING))
_keys = kernel("ngram_keys")


def entry_keys(ngrams: Ids) -> Entries:
    """Return the table entry of each row of token ids, with the count's bits left at 0."""
    keys = np.empty(len(ngrams), np.uint64)
    _keys(np.ascontiguousarray(ngrams, np.intp), *ngrams.shape, keys)
    return keys


@dataclass(frozen=True)
class NgramTable:
    entries: Entries

    @classmethod
    def of(cls, keys: Entries, counts: NDArray[np.integer]) -> Self:
        steps = np.rint(_STEPS_PER_DOUBLING * np.log2(counts)).clip(max=_COUNT_MASK)
        return cls(np.sort(keys | steps.astype(np.uint64)))

    @classmethod
    def read(cls, file: Path | BinaryIO, token_count: int = MAX_IDS) -> Self:
        """`token_count` is the number of token ids that the model has."""
        with np.load(file) as planes:
            entries = np.zeros(len(planes["0"]), "<u8")
            for index, column in enumerate(entries.view(np.uint8).reshape(-1, 8).T):
                check_array("entries", plane := planes[str(index)], entries.shape)
                column[:] = plane
        hashes = entries.view("<u4")[1::2]
        np.cumsum(hashes, dtype=np.uint32, out=hashes)
        check_sorted("entries", entries)
        check_array("token ids", _ids_of(entries), entries.shape, maximum=token_count - 1)
        return cls(entries)

    def write(self, path: Path) -> None:
        """Save the table.

        Hashes are stored as differences, and bytes by plane, so that it compresses.
        """
        entries = self.entries.astype("<u8")
        hashes = entries.view("<u4")[1::2]
        hashes[1:] = np.diff(hashes)
        planes = enumerate(entries.view(np.uint8).reshape(-1, 8).T)
        np.savez_compressed(path, allow_pickle=False, **{str(i): plane for i, plane in planes})

    def arrays(self) -> Arrays:
        """Return the arrays that the kernels read."""
        hashes = (self.entries >> _HASH_SHIFT << _HASH_SHIFT - 32).astype(np.uint32)
        ids, hash_bits = _ids_of(self.entries), 64 - _HASH_SHIFT
        followers = hashed_id_arrays(hashes, ids, hash_bits, _ENTRIES_PER_PART)
        return {**followers, "levels": self.entries.astype(np.uint8)}


def ngram_table_struct(arrays: Arrays) -> Struct:
    followers = hashed_ids_struct(arrays)
    return struct("NgramTable", followers=followers, levels=arrays["levels"], counts=_COUNTS)


def _ids_of(entries: Entries) -> NDArray[np.uint32]:
    return np.asarray(entries >> _ID_SHIFT & 2 ** (_HASH_SHIFT - _ID_SHIFT) - 1, np.uint32)
