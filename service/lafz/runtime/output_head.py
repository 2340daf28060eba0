"""From states to the few chances that a job needs, so that no whole softmax leaves the device."""

import numpy as np

from lafz.arrays import Floats
from lafz.bundles.components import FLOAT_READOUT, INTEGER_READOUT
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.language_model import Indexes, LogChances
from lafz.runtime.vocabulary import Vocabulary

_STATES_A_RUN = 32  # each takes a row of scores as long as the top list


class OutputHead:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary) -> None:
        name = FLOAT_READOUT if graphs.runtime.is_gpu else INTEGER_READOUT
        self._graph = graphs.open(name, mask=vocabulary.word_mask)
        self._vocabulary, self._runtime = vocabulary, graphs.runtime

    def __call__(self, states: Floats, owners: Indexes, ids: Indexes, count: int = 0) -> LogChances:
        runs, size = [], self._runtime.run_size(_STATES_A_RUN)
        for first in range(0, len(states), size):
            own = slice(*owners.searchsorted([first, first + size]))
            places = (owners[own] - first).astype(np.int64) * self._vocabulary.top_size + ids[own]
            runs.append(self._run(states[first : first + size], places, int(count)))
        return LogChances(*map(np.concatenate, zip(*runs, strict=True)))

    def _run(self, states: Floats, places: Indexes, count: int) -> LogChances:
        runtime = self._runtime
        wanted = min(runtime.padded_size(count), self._vocabulary.top_word_count)
        asked, best, best_ids = self._graph(
            states=runtime.padded(states),
            places=runtime.padded(places),
            count=np.array([wanted], np.int64),
        )
        kept = slice(len(states)), slice(count)
        return LogChances(asked[: len(places)], best[kept], best_ids[kept])
