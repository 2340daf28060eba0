"""From rows of keys to the logits of a task's labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.sparse import SparseBranch
from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats
from lafz.common.slices import Steps
from lafz.runtime.components import Components
from lafz.text.rows import runs_of_like_length
from lafz.text.tokens import Keys

Logits = NDArray[np.float64]

_TOKENS_PER_RUN = 512


def _sparse_branch(components: Components, name: str, labels: int) -> SparseBranch:
    def read() -> Arrays:
        with components.bundle.open(name) as file:
            return vars(SparseBranch.read(file, labels))

    return SparseBranch(**components.indexes(name, read))


class Classifier:
    """One task's classifier: a network, and perhaps a sparse linear branch."""

    def __init__(self, components: Components, name: str) -> None:
        self.task = task = components.manifest.tasks[name]
        self._inputs = components.classifier_inputs(task)
        self._graph = components.graphs.open(task.graph)
        self._capacity = components.runtime.run_size(_TOKENS_PER_RUN)
        # Windows have no padding. Rows do, and padding costs more on a CPU than on a GPU.
        self._spread = 8 if task.stages else 2 if components.runtime.is_gpu else 1.25
        self.sparse = (
            _sparse_branch(components, task.blend.file, len(task.labels)) if task.blend else None
        )

    def network_logits(self, rows: Sequence[Keys]) -> tuple[Floats, Sequence[bool]]:
        """Return the network's logits for each row, and whether it left some of the row unread."""
        inputs, cut = self._inputs(rows)
        return self._graph(**inputs)[0][: len(rows)], cut

    def logits(self, rows: Sequence[Keys]) -> Steps[tuple[Logits, NDArray[np.bool_]]]:
        """Return both branches' joint logits for any number of rows, and which rows were cut."""
        logits, cut = np.empty((len(rows), len(self.task.labels))), np.empty(len(rows), bool)
        for run in runs_of_like_length(list(map(len, rows)), self._capacity, self._spread):
            logits[run], cut[run] = self.network_logits(run_rows := [rows[i] for i in run])
            if (blend := self.task.blend) and self.sparse:
                sparse = self.sparse.logits(run_rows)
                logits[run] = blend.network * logits[run] + blend.sparse * sparse + blend.bias
            yield
        return logits, cut
