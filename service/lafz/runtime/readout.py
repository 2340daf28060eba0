"""From states to the few chances that a job needs, so that no whole softmax leaves the device."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import FLOAT_READOUT, INTEGER_READOUT, OUTPUT
from lafz.runtime.graphs import CPU, Floats, Graph, Runtime, best_in_rows

Indexes = NDArray[np.integer]

_STATES_A_RUN = 32  # each takes a row of scores as long as the top list


class Chances(NamedTuple):
    """As logs. The best are in order, with a row for each state."""

    asked: Floats
    best: Floats
    best_ids: Indexes


class Readout:
    def __init__(self, bundle: Bundle, runtime: Runtime, top_size: int) -> None:
        name = INTEGER_READOUT if runtime.provider == CPU else FLOAT_READOUT
        self._is_in_graph = name in bundle.manifest.files  # from format 3 on
        self._graph = Graph(bundle.path(name if self._is_in_graph else OUTPUT), runtime)
        self._top_size = top_size
        self._no_barring = np.zeros(top_size, np.float32)

    def __call__(
        self,
        states: Floats,
        owners: Indexes,
        ids: Indexes,
        count: int = 0,
        barring: Floats | None = None,
    ) -> Chances:
        """Of each id after its owner's state, and of each state's `count` likeliest top words.

        `owners` are sorted. `barring` is minus infinity for a word that may not be among the best.
        """
        barring = self._no_barring if barring is None else barring
        runs = []
        for first in range(0, len(states), _STATES_A_RUN):
            own = slice(*owners.searchsorted([first, first + _STATES_A_RUN]))
            places = (owners[own] - first).astype(np.int64) * self._top_size + ids[own]
            runs.append(self._run(states[first : first + _STATES_A_RUN], places, count, barring))
        return Chances(*map(np.concatenate, zip(*runs, strict=True)))

    def _run(self, states: Floats, places: Indexes, count: int, barring: Floats) -> Chances:
        if self._is_in_graph:
            size = np.array([count], np.int64)
            return Chances(
                *self._graph.run(states=states, places=places, count=size, barring=barring)
            )
        scores = self._graph(states=states)
        return Chances(scores.take(places), *best_in_rows(scores + barring, count))
