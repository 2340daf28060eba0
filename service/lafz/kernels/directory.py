"""Build the directory of a sorted array of hashes. The header beside this says why."""

import numpy as np
from numpy.typing import NDArray

from lafz.kernels import Struct, struct


def directory_of(hashes: NDArray[np.uint32], hashes_per_part: int = 8) -> NDArray[np.int32]:
    parts = len(hashes) // hashes_per_part + 1
    owners = (hashes.astype(np.int64) * parts) >> 32
    return owners.searchsorted(np.arange(parts + 1)).astype(np.int32)


def directory_struct(starts: NDArray[np.int32]) -> Struct:
    return struct("Directory", starts=starts, parts=len(starts) - 1)
