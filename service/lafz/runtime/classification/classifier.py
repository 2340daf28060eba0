"""From rows of keys to the logits of a task's labels."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.sparse import SparseBranch
from lafz.bundles.word_list import Arrays
from lafz.common.arrays import Floats
from lafz.common.slices import Steps
from lafz.runtime.classification.pooling import PoolingHead
from lafz.runtime.classification.reader import Reader
from lafz.runtime.components import Components
from lafz.text.rows import runs_of_like_length, whole_rows
from lafz.text.tags_and_emoji import emoji_keys
from lafz.text.tokens import Keys, Token, keys_of

Logits = NDArray[np.float64]

_TOKENS_PER_RUN = 512


def _sparse_branch(components: Components, name: str, outputs: int) -> SparseBranch:
    def read() -> Arrays:
        with components.bundle.open(name) as file:
            return vars(SparseBranch.read(file, outputs))

    return SparseBranch(**components.indexes(name, read))


class Classifier:
    """One task's classifier: a network, and perhaps a sparse linear branch."""

    def __init__(self, components: Components, name: str) -> None:
        self.task = task = components.manifest.tasks[name]
        self._reader, self._emoji = components.shared(Reader), emoji_keys(task.emoji)
        self._inputs = components.classifier_inputs(task)
        self._graph = components.graphs.open(task.graph)
        self._head = PoolingHead(components.bundle, task.head, task.outputs) if task.head else None
        self._capacity = components.runtime.run_size(_TOKENS_PER_RUN)
        # Windows have no padding. Rows do, and padding costs more on a CPU than on a GPU.
        self._spread = 8 if task.stages else 2 if components.runtime.is_gpu else 1.25
        self.sparse = (
            _sparse_branch(components, task.blend.file, task.outputs) if task.blend else None
        )

    def read(self, text: str) -> Steps[list[Token]]:
        tokens, emoji = (yield from self._reader(text)), self._emoji
        if text.isascii() or emoji.keys().isdisjoint(keys_of(tokens)):
            return tokens
        return [t._replace(key=emoji[t.key]) if t.key in emoji else t for t in tokens]

    def groups_of(self, rows: Sequence[Keys]) -> Iterator[list[int]]:
        """Yield the indices of the rows that should run together."""
        return runs_of_like_length(list(map(len, rows)), self._capacity, self._spread)

    def network_logits(self, rows: Sequence[Keys]) -> tuple[Floats, Sequence[bool]]:
        """Return the network's logits for each row, and whether it left some of the row unread."""
        inputs, cut = self._inputs(rows)
        output = self._graph(**inputs)[0]
        return self._head(output, whole_rows(rows)) if self._head else output[: len(rows)], cut

    def logits(self, rows: Sequence[Keys]) -> Steps[tuple[Logits, NDArray[np.bool_]]]:
        """Return the labels' logits for any number of rows, and which rows were cut."""
        logits, cut = np.empty((len(rows), self.task.outputs)), np.empty(len(rows), bool)
        for group in self.groups_of(rows):
            logits[group], cut[group] = self.network_logits(together := [rows[i] for i in group])
            if self.sparse:
                logits[group] = self._blended(logits[group], self.sparse.logits(together))
            yield
        return logits[:, : len(self.task.labels)], cut

    def network_logits_of_runs(self, rows: Sequence[Keys], runs: NDArray[np.int32]) -> Logits:
        """The network reads each word once, however many runs have it."""
        assert self._head  # every task with categories has one
        return self._head(self._graph(**self._inputs(rows)[0])[0], runs).astype(float)

    def logits_of_runs(self, rows: Sequence[Keys], runs: NDArray[np.int32]) -> Logits:
        """Return every output's logit for runs of the rows, which are laid end to end."""
        logits = self.network_logits_of_runs(rows, runs)
        if not self.sparse:
            return logits
        return self._blended(logits, self.sparse.logits_of_runs(list(chain(*rows)), runs))

    def _blended(self, network: Logits, sparse: Logits) -> Logits:
        blend = self.task.blend
        assert blend
        return np.asarray(blend.network * network + blend.sparse * sparse + np.array(blend.bias))
