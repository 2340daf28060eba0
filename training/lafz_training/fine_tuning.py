"""Train a classifier from a language model."""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from lafz.bundles.manifest import Scores
from lafz.text.rows import Keys, classifier_inputs
from lafz.text.tokens import UNKNOWN_ID
from lafz_training.checkpoint import Checkpoint
from lafz_training.data.batches import Batch, group_by_length
from lafz_training.data.labelled import Examples, LabelledTask
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.loop import precision, train
from lafz_training.networks.classifier import TextClassifier
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe

_BATCHES_SORTED_TOGETHER = 16  # by length, so that little of a batch is padding
_DEV_ROWS_A_BATCH = 128


def new_classifier(recipe: Recipe, vocabulary: Vocabulary, labels: int) -> TextClassifier:
    dropout = recipe.fine_tuning.dropout
    coordinator = recipe.coordinator.model_copy(update={"dropout": dropout})
    body = LanguageModel(
        recipe.model_copy(update={"coordinator": coordinator}),
        len(vocabulary.alphabet),
        len(vocabulary.top_words),
    )
    return TextClassifier(body, labels, dropout)


def fine_tune(
    recipe: Recipe,
    vocabulary: Vocabulary,
    pretrained: LanguageModel,
    task: LabelledTask,
    checkpoint: Path,
) -> TextClassifier:
    keras.utils.set_random_seed(recipe.seed)
    with precision(recipe.training.bfloat16):
        model = new_classifier(recipe, vocabulary, len(task.labels))
    weights = pretrained.get_weights()
    model.body.set_weights(weights)
    batches = _Batches(task.train, vocabulary, recipe)
    settings = {
        "fine_tuning": recipe.fine_tuning.model_dump(),
        "training file": task.train.digest(),
        "language model": hashlib.sha256(b"".join(map(np.ndarray.tobytes, weights))).hexdigest(),
    }
    train(
        model,
        batches.__getitem__,
        lambda: classifier_scores(model, task.dev, vocabulary),
        title=checkpoint.stem,
        steps=math.ceil(recipe.fine_tuning.epochs * batches.steps_an_epoch),
        optimiser=recipe.fine_tuning.optimiser,
        checkpoint=Checkpoint(checkpoint, settings),
        checkpoint_every=recipe.training.checkpoint_every,
    )
    return model


def classifier_scores(model: TextClassifier, dev: Examples, vocabulary: Vocabulary) -> Scores:
    order = np.argsort([len(row) for row in dev.rows])
    logits = []
    for first in range(0, len(order), _DEV_ROWS_A_BATCH):
        batch = _encode([dev.rows[i] for i in order[first : first + _DEV_ROWS_A_BATCH]], vocabulary)
        logits.append(ops.convert_to_numpy(model.logits(batch)))
    answers, labels = np.concatenate(logits).argmax(1), dev.labels[order]
    return {
        "dev_accuracy": 100 * float(np.mean(answers == labels)),
        "dev_macro_f1": 100 * macro_f1(labels, answers),
    }


def macro_f1(labels: NDArray[np.integer], answers: NDArray[np.integer]) -> float:
    f1 = [
        2
        * np.sum((labels == label) & (answers == label))
        / (np.sum(labels == label) + np.sum(answers == label))
        for label in np.unique(labels)
    ]
    return float(np.mean(f1))


def _encode(rows: Sequence[Keys], vocabulary: Vocabulary) -> Batch:
    batch: Batch = classifier_inputs(rows, vocabulary.alphabet, vocabulary.word_ids)
    batch["spellings"] = (batch.pop("characters"),)
    return batch


class _Batches:
    """Each batch is a function of the seed and the step alone."""

    def __init__(self, examples: Examples, vocabulary: Vocabulary, recipe: Recipe) -> None:
        self._examples, self._vocabulary, self._recipe = examples, vocabulary, recipe
        self._lengths = np.array([len(row) for row in examples.rows])
        self.steps_an_epoch = math.ceil(len(examples.rows) / recipe.fine_tuning.rows)
        # Macro-F1 counts each label alike, so the loss does too.
        counts = np.bincount(examples.labels)
        self._label_weights = (counts.mean() / counts).astype(np.float32)
        self._epoch = -1

    def __getitem__(self, step: int) -> Batch:
        epoch, index = divmod(step, self.steps_an_epoch)
        if epoch != self._epoch:
            self._epoch, self._plan = epoch, self._plan_epoch(epoch)
        chosen = self._plan[index]
        batch = _encode([self._examples.rows[i] for i in chosen], self._vocabulary)
        groups, place = group_by_length(batch["spellings"][0], self._recipe.learner)
        rng = np.random.default_rng([self._recipe.seed, 1, step])
        unlisted = rng.random(batch["words"].shape) < self._recipe.fine_tuning.word_dropout
        labels = self._examples.labels[chosen]
        return {
            "spellings": groups,
            "words": place[batch["words"]],
            "word_ids": np.where(unlisted, np.int32(UNKNOWN_ID), batch["word_ids"]),
            "present": batch["present"],
            "labels": labels,
            "weights": self._label_weights[labels],
        }

    def _plan_epoch(self, epoch: int) -> list[NDArray[np.intp]]:
        rng = np.random.default_rng([self._recipe.seed, 0, epoch])
        order = rng.permutation(len(self._lengths))
        pools = np.arange(len(order)) // (_BATCHES_SORTED_TOGETHER * self._recipe.fine_tuning.rows)
        order = order[np.lexsort((self._lengths[order], pools))]
        batches = np.array_split(order, self.steps_an_epoch)
        return [batches[i] for i in rng.permutation(len(batches))]
