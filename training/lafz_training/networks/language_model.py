"""CoCNN and CoCNN+ as language models, with their training losses."""

from typing import Any

import keras
import numpy as np
from keras import ops

from lafz_training.data.one_shape import ABSENT
from lafz_training.networks.convolution import Tensor
from lafz_training.networks.coordinator import TerminalCoordinator
from lafz_training.networks.learner import VocabularyLearner
from lafz_training.networks.softmax import EXCLUDED, rows, word_logits, word_losses
from lafz_training.recipe import Recipe

_CONTRASTIVE_TEMPERATURE = 0.07


class SelfScoringModel(keras.Model):
    """A model whose `call` returns its own loss, so `train_on_batch` runs on any back end."""

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Tensor = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Tensor:
        return y_pred


class LanguageModel(SelfScoringModel):
    def __init__(self, recipe: Recipe, alphabet_size: int, top_words: int) -> None:
        super().__init__(name="model", autocast=False)
        self.reads_word_table = recipe.coordinator.word_table
        self.contrastive_weight = recipe.training.contrastive_weight
        self.self_normalising = recipe.training.self_normalising
        self.learner, self.coordinator = self.readers(recipe, alphabet_size)
        self.word_table = self.add_weight(
            (top_words, recipe.coordinator.state_size),
            keras.initializers.RandomNormal(stddev=0.03),
            autocast=False,
            name="word_embedding",
        )
        self.word_bias = self.add_weight((top_words,), "zeros", autocast=False, name="word_bias")
        # A first call makes Keras create every layer's weights.
        word = np.ones((1, 1), "int32")
        with keras.name_scope(self.name):
            self.states(ops.expand_dims(self.learner(word), 0), word)
        self.built = True

    def readers(
        self, recipe: Recipe, alphabet_size: int
    ) -> tuple[keras.layers.Layer, keras.layers.Layer]:
        """Build the word encoder and the sequence model."""
        learner = VocabularyLearner(recipe.learner, alphabet_size)
        return learner, TerminalCoordinator(recipe.coordinator)

    def states(self, cnnvecs: Tensor, word_ids: Tensor, training: bool = False) -> Tensor:
        return self.coordinator(cnnvecs, self._word_vectors(word_ids), training=training)

    def served_states(self, cnnvecs: Tensor, word_vectors: Tensor, **windows: Tensor) -> Tensor:
        read = word_vectors if self.reads_word_table else None
        return self.coordinator.in_stages(cnnvecs, read, list(windows.values()))

    def _word_vectors(self, word_ids: Tensor) -> Tensor:
        return rows(self.word_table, word_ids) if self.reads_word_table else None

    def log_probabilities(self, states: Tensor) -> Tensor:
        return ops.log_softmax(word_logits(states, self.word_table, self.word_bias))

    def log_sums(self, states: Tensor) -> Tensor:
        return ops.logsumexp(word_logits(states, self.word_table, self.word_bias), -1)

    def read(self, batch: dict[str, Any], training: bool = False) -> tuple[Tensor, Tensor]:
        """The CNNvec of each distinct spelling of a batch, and the state after each word."""
        groups = [self.learner(group, training=training) for group in batch["spellings"]]
        cnnvecs = ops.concatenate(groups, 0)
        return cnnvecs, self.states(rows(cnnvecs, batch["words"]), batch["word_ids"], training)

    def call(self, batch: dict[str, Any], training: bool = False) -> Tensor:
        cnnvecs, states = self.read(batch, training)
        states = ops.reshape(states, (-1, states.shape[-1]))
        targets = ops.reshape(batch["targets"], (-1,))
        output = self.word_table, self.word_bias
        loss = ops.mean(word_losses(states, targets, *output, batch, self.self_normalising))
        if self.contrastive_weight:
            loss += self.contrastive_weight * _contrastive_loss(cnnvecs, batch)
        return loss


def _contrastive_loss(cnnvecs: Tensor, batch: dict[str, Any]) -> Tensor:
    """Pull each misspelling's CNNvec nearer to its word than to the batch's other top words."""
    directions = ops.normalize(cnnvecs, axis=-1)
    misspelt, rivals = rows(directions, batch["misspelt"]), rows(directions, batch["rivals"])
    logits = ops.matmul(misspelt, ops.transpose(rivals)) / _CONTRASTIVE_TEMPERATURE
    logits = ops.where(ops.equal(batch["rivals"], ABSENT), EXCLUDED, logits)
    meant = ops.maximum(batch["meant"], 0)
    losses = ops.sparse_categorical_crossentropy(meant, logits, from_logits=True)
    counted = ops.cast(ops.not_equal(batch["meant"], ABSENT), "float32")
    return ops.sum(losses * counted) / ops.sum(counted)
