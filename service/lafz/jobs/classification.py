"""Classify a text with a network that was fine-tuned from the language model."""

from collections.abc import Sequence

from lafz.jobs.arrays import softmax
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Graph
from lafz.text.rows import Keys, classifier_inputs


class Classifier:
    def __init__(self, network: Cocnn, graph: Graph, labels: Sequence[str]) -> None:
        self._network, self._graph, self.labels = network, graph, labels

    def scores(self, keys: Keys) -> dict[str, float]:
        """The chance of each label, best first."""
        inputs = classifier_inputs([keys], self._network.alphabet, self._network.word_ids)
        chances = softmax(self._graph(**inputs)[0]).tolist()
        return dict(sorted(zip(self.labels, chances, strict=True), key=lambda pair: -pair[1]))
