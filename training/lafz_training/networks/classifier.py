"""A pretrained model with a classifying head on its pooled states."""

from typing import Any

import keras
from keras import ops

from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel, SelfScoringModel
from lafz_training.networks.masked_model import MaskedModel

_BELOW_ANY_STATE = -1e4


class _Classifier(SelfScoringModel):
    def __init__(self, body: LanguageModel | MaskedModel, labels: int, dropout: float) -> None:
        super().__init__(name="classifier", autocast=False)
        self.body = body
        body.word_bias.trainable = False
        self.dropout = keras.layers.Dropout(dropout, dtype="float32", name="dropout")
        self.head = keras.layers.Dense(
            labels, kernel_initializer="zeros", dtype="float32", name="head"
        )
        self.head.build((None, 2 * body.word_table.shape[1]))
        self.built = True

    def pool(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        """The maximum and the mean of each text's states."""
        raise NotImplementedError

    def logits(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        pooled = ops.concatenate(self.pool(batch, training), -1)
        return self.head(self.dropout(pooled, training=training))

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        logits = self.logits(batch, training)
        losses = ops.sparse_categorical_crossentropy(batch["labels"], logits, from_logits=True)
        return ops.mean(losses * batch["weights"])


class TextClassifier(_Classifier):
    """A classifier on top of a CoCNN."""

    def __init__(self, body: LanguageModel, labels: int, dropout: float) -> None:
        super().__init__(body, labels, dropout)
        # Frozen, so that a bundle stores one word table for all its graphs.
        body.word_table.trainable = False

    def pool(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        return pooled(self.body.read(batch, training)[1], batch["present"])


class EncoderClassifier(_Classifier):
    """A classifier on top of a BERT or a RoBERTa. It pools over all the windows of a long text."""

    def __init__(self, body: MaskedModel, labels: int, dropout: float) -> None:
        super().__init__(body, labels, dropout)
        for head in (body.transform, body.transform_norm, body.pooler, body.next_sentence):
            head.trainable = False

    def pool(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        present, owners = ops.expand_dims(ops.cast(batch["texts"], "float32"), -1), batch["owners"]
        states = ops.cast(self.body.states(batch, training), "float32")
        states = ops.reshape(states, (-1, ops.shape(present)[1], self.body.shape.width))
        by_window = ops.expand_dims(_strongest(states, present), 0)
        total, count = (ops.matmul(owners, ops.sum(x, 1)) for x in (states * present, present))
        return _strongest(by_window, ops.expand_dims(owners, -1)), total / count


def pooled(states: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
    states, present = ops.cast(states, "float32"), ops.expand_dims(present, -1)
    return _strongest(states, present), ops.sum(states * present, 1) / ops.sum(present, 1)


def _strongest(states: Tensor, present: Tensor) -> Tensor:
    return ops.max(states + (1 - present) * _BELOW_ANY_STATE, axis=1)
