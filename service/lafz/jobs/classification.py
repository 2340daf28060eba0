"""From a classifier's logits to its labels' chances."""

from lafz.bundles.bundle import Bundle
from lafz.bundles.manifest import Task
from lafz.bundles.sparse import SparseBranch
from lafz.jobs.arrays import softmax
from lafz.runtime.graphs import Floats
from lafz.text.rows import Keys


class Labeller:
    def __init__(self, bundle: Bundle, task: Task) -> None:
        self._labels, self._blend = task.labels, task.blend
        self.sparse = SparseBranch.read(bundle.path(task.blend.file)) if task.blend else None

    def scores(self, keys: Keys, network_logits: Floats) -> dict[str, float]:
        """Best first."""
        logits = network_logits.astype(float)
        if self._blend and self.sparse:
            logits = self._blend.network * logits + self._blend.sparse * self.sparse.logits(keys)
        chances = zip(self._labels, softmax(logits).tolist(), strict=True)
        return dict(sorted(chances, key=lambda pair: -pair[1]))
