"""A pretrained model with a classifying head on its pooled states."""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz.text.categories import CATEGORIES, SELF_HARM
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.language_model import LanguageModel, SelfScoringModel
from lafz_training.networks.masked_model import MaskedModel
from lafz_training.networks.softmax import rows

_BELOW_ANY_STATE = -1e4
_CATEGORY_WEIGHT = 0.4  # of each category in the loss, where that of abuse is 1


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
        losses = ops.sparse_categorical_crossentropy(
            ops.maximum(batch["labels"], 0), logits, from_logits=True
        )
        return ops.mean(losses * batch["weights"])


class TextClassifier(_Classifier):
    """A classifier on top of a CoCNN."""

    def __init__(self, body: LanguageModel, labels: int, dropout: float) -> None:
        super().__init__(body, labels, dropout)
        # Frozen, so that a bundle stores one word table for all its graphs.
        body.word_table.trainable = False

    def pool(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        return pooled(self.body.read(batch, training)[1], batch["present"])


class PostClassifier(TextClassifier):
    """It scores each excerpt of a post, and learns from the worst. It learns the categories too."""

    def __init__(self, body: LanguageModel, harmless: int, dropout: float) -> None:
        super().__init__(body, 2 + len(CATEGORIES), dropout)
        self.harmless = harmless

    def pool(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        states = self.body.read(batch, training)[1]
        states = ops.reshape(states, (-1, states.shape[-1]))
        return pooled(rows(states, batch["members"]), batch["in_excerpt"])

    def excerpt_logits(self, batch: dict[str, Any], training: bool) -> tuple[Tensor, Tensor]:
        """For each post and each of its excerpts: the log-odds of abuse, and of each category."""
        logits = rows(super().logits(batch, training), batch["excerpts"])
        return logits[..., 1 - self.harmless] - logits[..., self.harmless], logits[..., 2:]

    def logits(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        worst = ops.max(self.excerpt_logits(batch, training)[0], 1, keepdims=True)
        return worst * (np.arange(2) != self.harmless).astype("float32")

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        abuse, categories = self.excerpt_logits(batch, training)
        labels, truths = batch["labels"], batch["categories"]
        is_abusive = ops.cast(ops.equal(labels, 1 - self.harmless), "float32")
        losses = ops.binary_crossentropy(is_abusive, ops.max(abuse, 1), from_logits=True)
        losses *= ops.cast(labels >= 0, "float32")

        # An abusive category counts only in abusive posts, in the excerpts that look abusive.
        needs_abuse = np.array([name != SELF_HARM for name in CATEGORIES], "float32")
        shares = ops.stop_gradient(ops.softmax(abuse, 1))[..., None]
        logits = needs_abuse * ops.sum(shares * categories, 1)
        logits += (1 - needs_abuse) * ops.max(categories, 1)
        is_harmless = ops.cast(ops.equal(labels, self.harmless), "float32")[:, None]
        counted = ops.cast(~ops.isnan(truths), "float32") * (1 - is_harmless * needs_abuse)
        wrong = ops.binary_crossentropy(ops.nan_to_num(truths), logits, from_logits=True)
        return ops.mean(losses + _CATEGORY_WEIGHT * ops.sum(wrong * counted, 1))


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
