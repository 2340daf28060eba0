"""An encoder with the heads that pretrain it: masked pieces and next sentences."""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz_training.networks.convolution import Tensor
from lafz_training.networks.encoder import Encoder, EncoderShape, Norm, dense, gelu, initialiser
from lafz_training.networks.language_model import SelfScoringModel
from lafz_training.networks.softmax import rows, word_logits, word_losses


class MaskedModel(SelfScoringModel):
    def __init__(self, shape: EncoderShape, dropout: float = 0.0) -> None:
        super().__init__(name="model", autocast=False)
        self.shape = shape
        self.word_table = self.add_weight(
            (shape.pieces, shape.width), initialiser(), autocast=False, name="word_embedding"
        )
        self.word_bias = self.add_weight((shape.pieces,), "zeros", autocast=False, name="word_bias")
        self.encoder = Encoder(shape, dropout)
        self.transform = dense(shape.width, "transform")
        self.transform_norm = Norm(shape.width, shape.epsilon, "transform_norm")
        self.pooler = dense(shape.width, "pooler")
        self.next_sentence = dense(2, "next_sentence")
        # A first call makes Keras create every layer's weights.
        zeros = np.zeros((1, 2), "int32")
        with keras.name_scope(self.name):
            states = self.states(dict.fromkeys(("ids", "positions", "segments", "texts"), zeros))
            self.piece_logits(states, zeros[0])
            self.pair_logits(states, zeros[0])
        self.built = True

    def states(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        return self.encoder(rows(self.word_table, batch["ids"]), batch, training=training)

    def piece_logits(self, states: Tensor, positions: Tensor) -> Tensor:
        """Return the logits of the vocabulary, for the given positions only."""
        return word_logits(self._guesses(states, positions), self.word_table, self.word_bias)

    def pair_logits(self, states: Tensor, positions: Tensor) -> Tensor:
        """Return the next-sentence logits.

        As in BERT, class 0 means that the second part follows.
        """
        return ops.cast(
            self.next_sentence(ops.tanh(self.pooler(rows(states, positions)))), "float32"
        )

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        states = self.states(batch, training)
        guesses = self._guesses(states, batch["masked"])
        pieces = word_losses(guesses, batch["targets"], self.word_table, self.word_bias, batch)
        pairs = ops.sparse_categorical_crossentropy(
            batch["swapped"], self.pair_logits(states, batch["pairs"]), from_logits=True
        )
        return ops.sum(pieces * batch["masked_weights"]) + ops.sum(pairs * batch["pair_weights"])

    def _guesses(self, states: Tensor, positions: Tensor) -> Tensor:
        return self.transform_norm(gelu(self.transform(rows(states, positions))))
