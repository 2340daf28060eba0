"""Find the words that sound or are typed like a given one.

A word's phonetic key keeps its consonants, with those that writers confuse made one. So any number
of wrong vowels costs nothing, and one edit of the key reaches most real errors.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.kernels import Struct, constant, kernel, packed, struct
from lafz.kernels.directory import directory_of, directory_struct

_Numbers = NDArray[np.uint32]

_LEFT_OUT, _MAX_NEAR = 0, constant("MAX_NEAR")
_keys, _hashes, _near = kernel("phonetic_keys"), kernel("phonetic_hashes"), kernel("near_ranks")


class PhoneticEncoder:
    def __init__(self, sounds: Mapping[str, str]) -> None:
        table = np.arange(max(map(ord, sounds), default=0) + 1, dtype=np.uint32)
        for letter, sound in sounds.items():
            table[ord(letter)] = ord(sound) if sound else _LEFT_OUT
        self.struct = struct("PhoneticEncoder", sounds=table, size=len(table))

    def __call__(self, keys: Sequence[str]) -> list[str]:
        sounds = np.empty(sum(map(len, keys)) + len(keys), "<u4")
        size = _keys(self.struct, packed(keys), len(keys), sounds)
        return str(sounds[:size].tobytes(), "utf-32-le").split("\n")[:-1]


def phonetic_arrays(keys: Sequence[str], encoder: PhoneticEncoder) -> Arrays:
    """Build the index of `keys`, which come commonest first. A table pairs hashes with ranks."""
    whole, shortened = np.empty(len(keys), np.uint32), np.empty(sum(map(len, keys)), np.uint32)
    owners = np.empty(len(shortened), np.int32)
    size = _hashes(encoder.struct, packed(keys), len(keys), whole, shortened, owners)
    tables = {
        "whole": _sorted(whole, np.arange(len(keys))),
        "shortened": _sorted(shortened[:size], owners[:size]),
    }
    return {**tables, **{f"{name}_directory": directory_of(t[0], 16) for name, t in tables.items()}}


def _sorted(hashes: _Numbers, indices: NDArray[np.integer]) -> _Numbers:
    pairs = np.sort(hashes.astype(np.uint64) << 32 | indices.astype(np.uint64))
    return np.stack([(pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)])


class PhoneticIndex:
    def __init__(self, arrays: Arrays, encoder: PhoneticEncoder) -> None:
        tables = {name: _hashed_ranks(arrays, name) for name in ("whole", "shortened")}
        self.struct = struct("PhoneticIndex", encoder=encoder.struct, **tables)

    def near(self, typed: str) -> list[int]:
        """Return the ranks of the words that sound about one edit from the typed one, in order."""
        indices = np.empty(_MAX_NEAR, np.int32)
        return sorted(set(indices[: _near(self.struct, packed([typed]), indices)].tolist()))


def _hashed_ranks(arrays: Arrays, name: str) -> Struct:
    hashes, indices = arrays[name]
    return struct(
        "HashedRanks",
        hashes=hashes,
        indices=indices.view(np.int32),
        size=len(hashes),
        directory=directory_struct(arrays[f"{name}_directory"]),
    )
