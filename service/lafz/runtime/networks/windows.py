"""Lay texts out for the sequence model: with no padding, and a shared beginning only once.

A stage gives a state for each of its windows. A window is a row of indices into the stage before.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.manifest import Stages
from lafz.kernels import kernel
from lafz.text.rows import index_distinct
from lafz.text.tokens import Keys

Windows = dict[str, NDArray[np.int32]]  # from the name of a graph's input to its windows

_trace = kernel("trace_windows")


def ending_each(rows: Sequence[Keys], stages: Stages) -> tuple[list[str], Windows]:
    """Return the distinct keys, and the windows that give each row's last state.

    No row may be empty.
    """
    tree: dict[tuple[int, str], int] = {}
    ends = []
    for row in rows:
        index = -1
        for key in row:
            index = tree.setdefault((index, key), len(tree))
        ends.append(index)
    parents, keys = zip(*tree, strict=True)
    return _windows(keys, np.array(parents, np.int32), ends, stages)


def throughout(rows: Sequence[Keys], stages: Stages) -> tuple[list[str], Windows]:
    """Return the distinct keys, and windows that give the state after every token of every row."""
    keys, lengths = list(chain(*rows)), np.array(list(map(len, rows)))
    parents = np.arange(-1, len(keys) - 1, dtype=np.int32)
    parents[lengths.cumsum() - lengths] = -1
    return _windows(keys, parents, range(len(keys)), stages)


def _windows(
    keys: Keys, parents: NDArray[np.int32], wanted: Sequence[int], stages: Stages
) -> tuple[list[str], Windows]:
    (distinct, words), capacity = index_distinct(keys), max(len(keys), len(wanted))
    indices, rows, sizes = (np.empty(size, np.int32) for size in (capacity, capacity, stages.count))
    indices[: len(wanted)] = wanted
    cells = np.empty((stages.count, capacity, stages.width), np.int32)
    shape = len(wanted), stages.count, stages.width, capacity
    _trace(parents, words, len(keys), indices, *shape, rows, cells, sizes)
    return distinct, {
        f"windows{index}": cells[index, :size] for index, size in enumerate(sizes.tolist())
    }
