"""Five-fold scores on the paper's two Hindi tasks: the shipped CoCNN+, and multilingual BERT."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from lafz.bundles.manifest import Scores
from lafz.engine.model import Model
from lafz_training import fine_tuning
from lafz_training.bert.dataset import read_bert_dataset
from lafz_training.bert.fine_tuning import encode_texts, fine_tune_encoder
from lafz_training.bert.pretraining import starting_model
from lafz_training.bert.recipe import BertRecipe
from lafz_training.classifier_training import label_scores
from lafz_training.data.labelled import Examples, LabelledTask
from lafz_training.export.restoring import restore_language_model

FOLDS = 5
TASKS = {"hate": ["normal", "offensive"], "sentiment": ["negative", "positive"]}


def folds(task: LabelledTask, labels: Sequence[str]) -> Iterator[LabelledTask]:
    """Split the training and dev texts that have one of `labels` into folds."""
    texts = [
        (row, labels.index(task.labels[label]))
        for part in (task.train, task.dev)
        for row, label in zip(part.rows, part.labels, strict=True)
        if task.labels[label] in labels
    ]
    truths = np.array([label for _, label in texts], np.int32)
    for split in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(truths, truths):
        train, dev = (
            Examples(
                [texts[i][0] for i in indices],
                truths[indices],
                np.empty((len(indices), 0), np.float32),
            )
            for indices in split
        )
        yield LabelledTask(list(labels), train, dev)


def cocnn_scores(model: Model, fold: LabelledTask) -> Scores:
    recipe, vocabulary, pretrained = restore_language_model(model.components.bundle)
    trained = _in_scratch(partial(fine_tuning.fine_tune, recipe, vocabulary, pretrained, fold))
    return label_scores(trained, fold.dev, partial(fine_tuning.encode_texts, vocabulary))


def bert_scores(recipe: BertRecipe, data: Path, fold: LabelledTask) -> Scores:
    dataset = read_bert_dataset(recipe, data)
    pieces, pretrained = dataset.pieces, starting_model(recipe, dataset)
    trained = _in_scratch(partial(fine_tune_encoder, recipe, pieces, pretrained, fold))
    return label_scores(trained, fold.dev, partial(encode_texts, recipe, pieces))


def _in_scratch(fine_tune: Callable[[Path], object]) -> object:
    with tempfile.TemporaryDirectory() as scratch:
        return fine_tune(Path(scratch, "fold.npz"))
