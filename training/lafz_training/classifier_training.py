"""Train and score a classifier, whatever its architecture."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from lafz.bundles.manifest import Scores
from lafz.text.tokens import Keys
from lafz_training.checkpoint import Checkpoint, weights_digest
from lafz_training.data.batches import Batch
from lafz_training.data.labelled import UNLABELLED, Examples, LabelledTask
from lafz_training.loop import train
from lafz_training.measures import macro_f1
from lafz_training.sections import CommonRecipe

Encode = Callable[[Sequence[Keys]], Batch]
EncodeWithNoise = Callable[[Sequence[Keys], np.random.Generator], Batch]

_BATCHES_SORTED_TOGETHER = 16  # by length, so that little of a batch is padding
_DEV_ROWS_PER_BATCH = 128


def train_classifier(
    model: keras.Model,
    pretrained: keras.Model,
    task: LabelledTask,
    recipe: CommonRecipe,
    *,
    encode: Encode,
    encode_with_noise: EncodeWithNoise,
    checkpoint: Path,
    checkpoint_every: int,
) -> None:
    """`model` has `logits`, and a `body` of the shape of `pretrained`."""
    weights = pretrained.get_weights()
    model.body.set_weights(weights)
    batches = _Batches(task.train, encode_with_noise, recipe)
    settings = {
        "fine_tuning": recipe.fine_tuning.model_dump(),
        "epochs": task.epochs,
        "training file": task.train.digest(),
        "language model": weights_digest(weights),
    }
    train(
        model,
        batches.__getitem__,
        lambda: label_scores(model, task.dev, encode),
        title=checkpoint.stem,
        steps=math.ceil((task.epochs or recipe.fine_tuning.epochs) * batches.steps_an_epoch),
        optimiser=recipe.fine_tuning.optimiser,
        checkpoint=Checkpoint(checkpoint, settings),
        checkpoint_every=checkpoint_every,
    )


def label_scores(model: keras.Model, dev: Examples, encode: Encode) -> Scores:
    order = np.argsort([len(row) for row in dev.rows])
    logits = []
    for first in range(0, len(order), _DEV_ROWS_PER_BATCH):
        batch = encode([dev.rows[i] for i in order[first : first + _DEV_ROWS_PER_BATCH]])
        logits.append(ops.convert_to_numpy(model.logits(batch)))
    answers, labels = np.concatenate(logits).argmax(1), dev.labels[order]
    return {
        "dev_accuracy": 100 * float(np.mean(answers == labels)),
        "dev_macro_f1": 100 * macro_f1(labels, answers),
    }


class _Batches:
    """A task's batches. Each depends only on the seed and the step, so a run can be resumed."""

    def __init__(self, examples: Examples, encode: EncodeWithNoise, recipe: CommonRecipe) -> None:
        self._examples, self._encode, self._recipe = examples, encode, recipe
        self._lengths = np.array([len(row) for row in examples.rows])
        self.steps_an_epoch = math.ceil(len(examples.rows) / recipe.fine_tuning.rows)
        # Macro-F1 counts each label alike, so the loss does too.
        counts = np.bincount(examples.labels[examples.labels != UNLABELLED])
        self._label_weights = (counts.mean() / counts).astype(np.float32)
        self._epoch = -1

    def __getitem__(self, step: int) -> Batch:
        epoch, index = divmod(step, self.steps_an_epoch)
        if epoch != self._epoch:
            self._epoch, self._plan = epoch, self._plan_epoch(epoch)
        chosen = self._plan[index]
        rng = np.random.default_rng([self._recipe.seed, 1, step])
        batch = self._encode([self._examples.rows[i] for i in chosen], rng)
        labels = self._examples.labels[chosen]
        weights = self._label_weights[labels] * (labels != UNLABELLED)
        categories = self._examples.categories[chosen]
        return {**batch, "labels": labels, "weights": weights, "categories": categories}

    def _plan_epoch(self, epoch: int) -> list[NDArray[np.intp]]:
        rng = np.random.default_rng([self._recipe.seed, 0, epoch])
        order = rng.permutation(len(self._lengths))
        pools = np.arange(len(order)) // (_BATCHES_SORTED_TOGETHER * self._recipe.fine_tuning.rows)
        order = order[np.lexsort((self._lengths[order], pools))]
        batches = np.array_split(order, self.steps_an_epoch)
        return [batches[i] for i in rng.permutation(len(batches))]
