"""The grammar tagger. It reads both sides of a word, but not the word, and scores each form of it.

So every word that has forms teaches it, and not only the few in which an error was planted.
"""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz.bundles.grammar import DESCRIPTION_IDS
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.coordinator import RmsNorm, after_nothing
from lafz_training.networks.language_model import SelfScoringModel
from lafz_training.networks.softmax import EXCLUDED, rows

COUNT_STEPS = 2  # a description's last number is its log count, times this

_BEFORE, _AFTER = 0, 1
_WINDOW = 3  # a token, and two to one side of it
_FEATURE_SCALE = 0.1


class _OneSide(keras.layers.Layer):
    """Gated convolutions that look one way, each twice as far as the one before."""

    def __init__(self, side: int, width: int, depth: int) -> None:
        super().__init__(name=f"side{side}")
        self.side = side
        self.norms = [RmsNorm(name=f"norm{i}") for i in range(depth + 1)]
        self.mixers = [keras.layers.Dense(2 * width, name=f"mixer{i}") for i in range(depth)]

    def call(self, states: Tensor, neighbours: Tensor, asked: Tensor) -> Tensor:
        """Return the state of the token beside each asked one, or zeros at a sentence's edge."""
        beside = rows(neighbours[0], asked)[:, 1]
        for norm, mixer, cells in zip(self.norms, self.mixers, neighbours, strict=False):
            near = after_nothing(norm(states))
            if mixer is self.mixers[-1]:  # nothing reads its other tokens
                wanted = ops.maximum(beside - 1, 0)
                states, cells = rows(states, wanted), rows(cells, wanted)
            windows = ops.reshape(rows(near, cells), (-1, _WINDOW * states.shape[-1]))
            values, gates = ops.split(mixer(windows), 2, -1)
            states += values * ops.relu(gates)
        return self.norms[-1](states) * ops.expand_dims(ops.cast(beside > 0, "float32"), -1)

    def neighbours(self, edges: Tensor) -> list[Tensor]:
        """Return each depth's windows. A cell is one more than a token's index, or 0 for none."""
        distances = np.outer(2 ** np.arange(len(self.mixers)), np.arange(_WINDOW)).ravel()
        own = ops.expand_dims(ops.arange(1, ops.shape(edges)[0] + 1, dtype="int32"), -1)
        moved = own + (distances if self.side == _AFTER else -distances).astype(np.int32)
        is_within = edges[:, self.side : self.side + 1] >= distances.astype(np.int32)
        return list(ops.split(moved * ops.cast(is_within, "int32"), len(self.mixers), -1))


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
        numbers = ops.cast(descriptions[:, DESCRIPTION_IDS:], "float32")
        vectors = self.features(_FEATURE_SCALE * numbers)
        vectors += ops.sum(rows(self.table, descriptions[:, :DESCRIPTION_IDS]), 1)
        states = rows(vectors, tokens)
        context = [side(states, side.neighbours(edges), asked) for side in self.sides]
        values, gates = ops.split(self.hidden(ops.concatenate(context, -1)), 2, -1)
        query = ops.expand_dims(self.query(values * ops.relu(gates)), -1)
        fits = ops.squeeze(ops.matmul(rows(vectors, forms), query), -1)
        return fits + ops.squeeze(rows(numbers[:, -1:], forms), -1) / COUNT_STEPS

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        """The first form is the one that the corpus has."""
        inputs = {name: values for name, values in batch.items() if name != "is_form"}
        logits = ops.where(batch["is_form"], self.logits(**inputs), EXCLUDED)
        return -ops.mean(ops.log_softmax(logits)[:, 0])
