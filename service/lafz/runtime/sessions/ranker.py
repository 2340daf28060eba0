"""Run a small network that scores each of several candidates from its features."""

from collections.abc import Sequence

import numpy as np

from lafz.bundles.stand_ins import Run
from lafz.common.arrays import Floats
from lafz.runtime.sessions.graphs import Runtime


class Ranker:
    def __init__(
        self, graph: Run, inputs: Sequence[str], columns: Sequence[str], runtime: Runtime
    ) -> None:
        """`inputs` names the features that the bundle was trained on, and `columns` names all of
        them.
        """
        self._graph, self._runtime = graph, runtime
        self._inputs = np.array(list(map(columns.index, inputs)))

    def __call__(self, features: Floats) -> Floats:
        """Return a logit for each row."""
        inputs = self._runtime.padded(features.take(self._inputs, 1))
        # `reshape` raises unless there is one for each row. A kernel would read past too few.
        return self._graph(features=inputs)[0].reshape(len(inputs))[: len(features)]
