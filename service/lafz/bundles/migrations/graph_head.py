"""The output head of formats 1 to 3, whose word vectors only a graph can read."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.stand_ins import StoredFiles
from lafz.common.arrays import Floats, Ids

_ReadOut = tuple[Floats, Floats, NDArray[np.int32]]

_STATES_PER_RUN = 32  # each takes a row of scores as long as the top list


class GraphHead:
    """The graph picks out the scores that are asked for, so no whole softmax leaves the device."""

    def __init__(self, stored: StoredFiles, mask: Floats) -> None:
        self._graph, self._runtime = stored.open("readout.onnx", mask=mask), stored.runtime
        self._top_size, self._word_count = len(mask), int(np.isfinite(mask).sum())

    def scores(self, states: Floats, owners: Ids, ids: NDArray[np.int32]) -> Floats:
        return self.read_out(states, owners, ids, 0)[0]

    def read_out(self, states: Floats, owners: Ids, ids: NDArray[np.int32], count: int) -> _ReadOut:
        runs, size = [], self._runtime.run_size(_STATES_PER_RUN)
        for first in range(0, len(states), size):
            matching_asked = slice(*owners.searchsorted([first, first + size]))
            indices = (owners[matching_asked] - first) * self._top_size + ids[matching_asked]
            runs.append(self._run(states[first : first + size], indices, count))
        asked, best, best_ids = map(np.concatenate, zip(*runs, strict=True))
        return asked, best, best_ids

    def _run(self, states: Floats, indices: Ids, count: int) -> _ReadOut:
        runtime = self._runtime
        wanted = min(runtime.padded_size(count), self._word_count)
        inputs = {"states": runtime.padded(states), "places": runtime.padded(indices)}
        asked, best, best_ids = self._graph(**inputs, count=np.array([wanted], np.int64))
        kept = slice(len(states)), slice(count)
        return asked[: len(indices)], best[kept].copy(), best_ids[kept].astype(np.int32)
