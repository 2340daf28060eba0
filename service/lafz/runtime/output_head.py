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
        self._vocabulary, self._run_size = vocabulary, graphs.runtime.run_size(_STATES_A_RUN)

    def __call__(self, states: Floats, owners: Indexes, ids: Indexes, count: int = 0) -> LogChances:
        size = np.array([min(count, self._vocabulary.top_word_count)], np.int64)
        runs = []
        for first in range(0, len(states), self._run_size):
            end = first + self._run_size
            own = slice(*owners.searchsorted([first, end]))
            places = (owners[own] - first).astype(np.int64) * self._vocabulary.top_size + ids[own]
            runs.append(self._graph(states=states[first:end], places=places, count=size))
        return LogChances(*map(np.concatenate, zip(*runs, strict=True)))
