"""A language model with a classifying head on its pooled states."""

from typing import Any

import keras
from keras import ops

from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel, SelfScoringModel

_BELOW_ANY_STATE = -1e4


class TextClassifier(SelfScoringModel):
    def __init__(self, body: LanguageModel, labels: int, dropout: float) -> None:
        super().__init__(name="classifier", autocast=False)
        self.body = body
        # Frozen, so that a bundle stores one word table for all its graphs.
        body.word_table.trainable = body.word_bias.trainable = False
        self.dropout = keras.layers.Dropout(dropout, dtype="float32", name="dropout")
        self.head = keras.layers.Dense(
            labels, kernel_initializer="zeros", dtype="float32", name="head"
        )
        self.head.build((None, 2 * body.word_table.shape[1]))
        self.built = True

    def logits(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        _, states = self.body.read(batch, training)
        states = ops.cast(states, "float32")
        present = ops.expand_dims(batch["present"], -1)
        strongest = ops.max(states + (1 - present) * _BELOW_ANY_STATE, axis=1)
        mean = ops.sum(states * present, axis=1) / ops.sum(present, axis=1)
        return self.head(self.dropout(ops.concatenate([strongest, mean], -1), training=training))

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        logits = self.logits(batch, training)
        losses = ops.sparse_categorical_crossentropy(batch["labels"], logits, from_logits=True)
        return ops.mean(losses * batch["weights"])
