"""Texts as a coordinator reads them: with no padding, and a shared beginning only once.

A stage gives a state for each of its windows, which are rows of places in the stage before.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.manifest import Stages
from lafz.kernels import kernel
from lafz.text.rows import index_distinct, padded_rows
from lafz.text.tokens import Keys

Windows = dict[str, NDArray[np.int32]]  # by the graph's input

_trace = kernel("trace_windows")


def ending_each(rows: Sequence[Keys], stages: Stages) -> tuple[list[str], Windows]:
    """The distinct keys, and the windows that give the state after each row, which has a token."""
    tree: dict[tuple[int, str], int] = {}
    ends = []
    for row in rows:
        place = -1
        for key in row:
            place = tree.setdefault((place, key), len(tree))
        ends.append(place)
    parents, keys = zip(*tree, strict=True)
    return _windows(keys, np.array(parents, np.int32), ends, stages)


def throughout(rows: Sequence[Keys], stages: Stages) -> tuple[list[str], Windows]:
    """The same for the state after every token, row after row."""
    keys, lengths = list(chain(*rows)), np.array(list(map(len, rows)))
    parents = np.arange(-1, len(keys) - 1, dtype=np.int32)
    parents[lengths.cumsum() - lengths] = -1
    return _windows(keys, parents, range(len(keys)), stages)


def row_members(rows: Sequence[Keys]) -> dict[str, NDArray[Any]]:
    """For pooling those states: the places of each row's, and a mask of the cells that have one."""
    lengths = list(map(len, rows))
    members, present = padded_rows(np.arange(sum(lengths), dtype=np.int32), lengths)
    return {"members": members, "present": present}


def _windows(
    keys: Keys, parents: NDArray[np.int32], wanted: Sequence[int], stages: Stages
) -> tuple[list[str], Windows]:
    (distinct, words), room = index_distinct(keys), max(len(keys), len(wanted))
    places, rows, sizes = (np.empty(size, np.int32) for size in (room, room, stages.count))
    places[: len(wanted)] = wanted
    cells = np.empty((stages.count, room, stages.width), np.int32)
    shape = len(wanted), stages.count, stages.width, room
    _trace(parents, words, len(keys), places, *shape, rows, cells, sizes)
    return distinct, {f"windows{at}": cells[at, :size] for at, size in enumerate(sizes.tolist())}
