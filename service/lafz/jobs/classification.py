"""Classify a text with a network that was fine-tuned from the language model."""

from collections.abc import Sequence

from lafz.jobs.arrays import softmax
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Floats, Graph
from lafz.text.rows import Keys, classifier_inputs


class Classifier:
    def __init__(self, network: Cocnn, graph: Graph, labels: Sequence[str]) -> None:
        self._network, self._graph, self.labels = network, graph, labels

    def scores(self, keys: Keys) -> dict[str, float]:
        inputs = classifier_inputs([keys], self._network.alphabet, self._network.word_ids)
        return label_chances(self.labels, self._graph(**inputs)[0])


def label_chances(labels: Sequence[str], logits: Floats) -> dict[str, float]:
    """Best first."""
    chances = softmax(logits).tolist()
    return dict(sorted(zip(labels, chances, strict=True), key=lambda pair: -pair[1]))
