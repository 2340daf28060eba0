"""Find the words that sound or are typed like a given one.

A word's phonetic key keeps its consonants, with those that writers confuse made one. So any number
of wrong vowels costs nothing, and one edit of the key reaches most real errors.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.word_list import Arrays
from lafz.kernels import constant, kernel, packed, struct
from lafz.kernels.hashed_ids import hashed_id_arrays, hashed_ids_struct

_Numbers = NDArray[np.uint32]

_PER_PART = 16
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
    return {
        **_table("whole_", whole, np.arange(len(keys)), constant("MAX_WITH_SAME_KEY")),
        **_table("shortened_", shortened[:size], owners[:size], constant("MAX_FOR_EACH_EDIT")),
    }


def _table(prefix: str, hashes: _Numbers, ranks: NDArray[np.integer], most: int) -> Arrays:
    """A search reads only the `most` commonest words of each hash, so only those are kept."""
    pairs = np.sort(hashes.astype(np.uint64) << 32 | ranks.astype(np.uint64))
    hashes, ranks = (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)
    is_kept = np.arange(len(hashes)) - hashes.searchsorted(hashes) < most
    arrays = hashed_id_arrays(hashes[is_kept], ranks[is_kept], constant("HASH_BITS"), _PER_PART)
    return {prefix + name: values for name, values in arrays.items()}


class PhoneticIndex:
    def __init__(self, arrays: Arrays, encoder: PhoneticEncoder) -> None:
        tables = {name: hashed_ids_struct(arrays, f"{name}_") for name in ("whole", "shortened")}
        self.struct = struct("PhoneticIndex", encoder=encoder.struct, **tables)

    def near(self, typed: str) -> list[int]:
        """Return the ranks of the words that sound about one edit from the typed one, in order."""
        indices = np.empty(_MAX_NEAR, np.int32)
        return sorted(set(indices[: _near(self.struct, packed([typed]), indices)].tolist()))
