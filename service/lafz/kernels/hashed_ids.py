"""Build a table of hashes and ids. The header beside this gives its layout."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.kernels import Struct, struct


def hashed_id_arrays(
    hashes: NDArray[np.uint32], ids: NDArray[np.integer], hash_bits: int, pairs_per_part: int
) -> dict[str, NDArray[Any]]:
    """The pairs must be sorted. Only the top `hash_bits` of a hash may be set."""
    id_bits = (int(ids.max(initial=0)) + 1).bit_length()  # no id is all ones
    part_bits = max(1, hash_bits + id_bits - 32, (len(ids) // pairs_per_part).bit_length() - 1)
    parts = np.arange(2**part_bits + 1, dtype=np.uint32)
    return {
        "starts": (hashes >> 32 - part_bits).searchsorted(parts).astype(np.int32),
        "entries": hashes << part_bits | ids.astype(np.uint32),
        "bits": np.array([part_bits, id_bits]),
    }


def hashed_ids_struct(arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Struct:
    """`prefix` begins the names of this table's arrays."""
    part_bits, id_bits = arrays[f"{prefix}bits"].tolist()
    tables = {name: arrays[prefix + name] for name in ("starts", "entries")}
    return struct("HashedIds", **tables, part_bits=part_bits, id_mask=2**id_bits - 1)
