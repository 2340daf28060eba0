"""Classify a text with a network that was fine-tuned from the language model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.jobs.arrays import softmax
from lafz.runtime.cocnn import Cocnn, Keys, encode_rows
from lafz.runtime.graphs import Graph
from lafz.text.alphabet import Alphabet, trim_padding
from lafz.text.tokens import LINE_START, Kind, Token

WORDS_READ = 512
_LONGEST_RUN_OF_OTHERS = 8  # or a wall of emoji would cost more than all the words


class Classifier:
    def __init__(self, network: Cocnn, graph: Graph, labels: Sequence[str]) -> None:
        self._network, self._graph, self.labels = network, graph, labels

    def scores(self, keys: Keys) -> dict[str, float]:
        """The chance of each label, best first."""
        inputs = classifier_inputs([keys], self._network.alphabet, self._network.word_ids)
        chances = softmax(self._graph(**inputs)[0]).tolist()
        return dict(sorted(zip(self.labels, chances, strict=True), key=lambda pair: -pair[1]))


def keys_to_read(tokens: Sequence[Token]) -> tuple[list[str], bool]:
    """What a classifier reads of a text, and whether that leaves words unread."""
    keys, words, others = [LINE_START], 0, 0
    for token in tokens:
        words, others = (words + 1, 0) if token.kind is Kind.WORD else (words, others + 1)
        if words > WORDS_READ:
            return keys, True
        if others <= _LONGEST_RUN_OF_OTHERS:
            keys.append(token.key)
    return keys, False


def classifier_inputs(
    rows: Sequence[Keys], alphabet: Alphabet, word_ids: Callable[[Keys], NDArray[np.int32]]
) -> dict[str, NDArray[Any]]:
    """A classifier has its own fine-tuned Vocabulary Learner, so it takes letters, not CNNvecs."""
    distinct, inputs = encode_rows(rows)
    return {
        **inputs,
        "characters": trim_padding(alphabet.encode(distinct)),
        "word_ids": word_ids(distinct)[inputs["words"]],
    }
