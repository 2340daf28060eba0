"""The grammar tagger. It reads both sides of a word, but not the word, and scores each form of it.

So every word that has forms teaches it, and not only the few in which an error was planted.
"""

from typing import Any

import keras
from keras import ops

from lafz_training.networks.convolution import Tensor
from lafz_training.networks.coordinator import RmsNorm
from lafz_training.networks.language_model import SelfScoringModel
from lafz_training.networks.softmax import EXCLUDED, rows

IDS = 3  # a word's description begins with its own id, its ending's and its sign's
COUNT_STEPS = 2  # its last number is its log count, times this

_BEFORE, _AFTER = 0, 1
_FEATURE_SCALE = 0.1


def _shifted(states: Tensor, edges: Tensor, side: int, distance: int) -> Tensor:
    """Return the state of the token at a distance to one side, or zeros outside the sentence."""
    if side == _BEFORE:
        moved = ops.pad(states, [[distance, 0], [0, 0]])[:-distance]
    else:
        moved = ops.pad(states, [[0, distance], [0, 0]])[distance:]
    return moved * ops.cast(edges[:, side : side + 1] >= distance, "float32")


class _OneSide(keras.layers.Layer):
    """Gated convolutions that look one way, each twice as far as the one before."""

    def __init__(self, side: int, width: int, depth: int) -> None:
        super().__init__(name=f"side{side}")
        self.side = side
        self.norms = [RmsNorm(name=f"norm{i}") for i in range(depth + 1)]
        self.mixers = [keras.layers.Dense(2 * width, name=f"mixer{i}") for i in range(depth)]

    def call(self, states: Tensor, edges: Tensor) -> Tensor:
        for depth, (norm, mixer) in enumerate(zip(self.norms, self.mixers, strict=False)):
            near = norm(states)
            far = [_shifted(near, edges, self.side, step << depth) for step in (1, 2)]
            values, gates = ops.split(mixer(ops.concatenate([near, *far], -1)), 2, -1)
            states += values * ops.relu(gates)
        return _shifted(self.norms[-1](states), edges, self.side, 1)


class GrammarTagger(SelfScoringModel):
    def __init__(self, ids: int, width: int, depth: int) -> None:
        super().__init__(name="tagger", autocast=False)
        initialiser = keras.initializers.RandomNormal(stddev=0.1)
        self.table = self.add_weight((ids, width), initialiser, name="embedding")
        self.features = keras.layers.Dense(width, name="features")
        self.sides = [_OneSide(side, width, depth) for side in (_BEFORE, _AFTER)]
        self.hidden = keras.layers.Dense(4 * width, name="hidden")
        self.query = keras.layers.Dense(width, kernel_initializer="zeros", name="query")

    def logits(
        self, descriptions: Tensor, tokens: Tensor, edges: Tensor, asked: Tensor, forms: Tensor
    ) -> Tensor:
        """`tokens` and `forms` are rows of `descriptions`, and `asked` are indices of tokens."""
        numbers = ops.cast(descriptions[:, IDS:], "float32")
        vectors = self.features(_FEATURE_SCALE * numbers)
        vectors += ops.sum(rows(self.table, descriptions[:, :IDS]), 1)
        context = [rows(side(rows(vectors, tokens), edges), asked) for side in self.sides]
        values, gates = ops.split(self.hidden(ops.concatenate(context, -1)), 2, -1)
        query = ops.expand_dims(self.query(values * ops.relu(gates)), -1)
        fits = ops.squeeze(ops.matmul(rows(vectors, forms), query), -1)
        return fits + ops.squeeze(rows(numbers[:, -1:], forms), -1) / COUNT_STEPS

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        """The first form is the one that the corpus has."""
        inputs = {name: values for name, values in batch.items() if name != "is_form"}
        logits = ops.where(batch["is_form"], self.logits(**inputs), EXCLUDED)
        return -ops.mean(ops.log_softmax(logits)[:, 0])
