"""Lay texts out for the sequence model: with no padding, and a shared beginning only once.

A stage gives a state for each of its windows. A window is a row of indices into the stage before.
"""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.manifest import Stages
from lafz.kernels import array_of, constant, count_keys, kernel, written

Windows = dict[str, NDArray[np.int32]]  # from the name of a graph's input to its windows

_SCRATCH_PER_KEY = constant("SCRATCH_PER_KEY")
_lay_out, _numbers, _bytes = kernel("lay_out"), array_of("int32_t"), array_of("char")


def lay_out(rows: bytes, stages: Stages, every: bool = False) -> tuple[bytes, Windows]:
    """Return the distinct keys, and the windows for each row's last state or for `every` state.

    `rows` come from `packed_rows`, and none may be empty. The keys are packed too.
    """
    size, count, width = count_keys(rows), stages.count, stages.width
    cells, sizes = np.empty((count, size, width), np.int32), _numbers(count)
    scratch, distinct = _numbers(_SCRATCH_PER_KEY * size), _bytes(len(rows))
    end = _lay_out(rows, size, every, count, width, scratch, cells, sizes, distinct)
    windows = {f"windows{index}": cells[index, :used] for index, used in enumerate(sizes)}
    return written(distinct, end), windows
