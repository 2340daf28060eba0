"""A transducer: for each letter of a word, it writes a few letters of another script."""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz.bundles.small_networks import NORM_EPSILON
from lafz.text.letter_stream import GAP, LABEL_HISTORY
from lafz_training.networks.convolution import Convolution, Tensor
from lafz_training.networks.encoder import Norm
from lafz_training.networks.language_model import SelfScoringModel
from lafz_training.recipe import TransducerRecipe

_KERNEL = 3  # so that one empty cell keeps two words apart
_SMOOTHING = 0.01


class Transducer(SelfScoringModel):
    def __init__(self, recipe: TransducerRecipe, letters: int, labels: int) -> None:
        super().__init__(name="transducer", autocast=False)
        layers, width, hidden = keras.layers, recipe.width, recipe.step_width
        self.letters = layers.Embedding(letters, width, "normal", name="letter_embedding")
        self.norms = [Norm(width, NORM_EPSILON, f"norm{i}") for i in range(recipe.blocks + 1)]
        self.blocks = [
            Convolution(2 * width, _KERNEL, name=f"block{i}", activation="gate")
            for i in range(recipe.blocks)
        ]
        self.dropout = layers.Dropout(recipe.dropout, name="dropout")
        self.projection = layers.Dense(hidden, name="projection")
        # Each earlier label has its own table, with one more row for the start of a word.
        self.offsets = np.arange(LABEL_HISTORY, dtype=np.int32) * (labels + 1)
        self.written = layers.Embedding(
            LABEL_HISTORY * (labels + 1), hidden, name="label_embedding"
        )
        self.mixer = layers.Dense(hidden, "relu", name="mixer")
        self.last = layers.Dense(labels, name="last")
        states = self.encode(np.ones((1, 2), np.int32))
        self.step(states[0], np.zeros((2, LABEL_HISTORY), np.int32))
        self.built = True

    def encode(self, letters: Tensor, training: bool = False) -> Tensor:
        states = self.letters(letters)
        present = ops.expand_dims(ops.cast(ops.not_equal(letters, GAP), states.dtype), -1)
        for norm, block in zip(self.norms, self.blocks, strict=False):
            change = block(norm(states) * present, training=training)
            states = states + self.dropout(change, training=training)
        return self.projection(self.norms[-1](states))

    def step(self, states: Tensor, before: Tensor) -> Tensor:
        """The log probability of each label, given a letter's state and the labels before it."""
        hidden = ops.relu(states + ops.sum(self.written(before + self.offsets), -2))
        return ops.log_softmax(ops.cast(self.last(hidden + self.mixer(hidden)), "float32"))

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        probabilities = self.step(self.encode(batch["letters"], training), batch["before"])
        right = ops.take_along_axis(probabilities, ops.expand_dims(batch["labels"], -1), -1)[..., 0]
        losses = -(1 - _SMOOTHING) * right - _SMOOTHING * ops.mean(probabilities, -1)
        present = ops.cast(ops.not_equal(batch["letters"], GAP), "float32")
        return ops.sum(losses * present) / ops.sum(present)
