"""Train a classifier from a CoCNN."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import keras
import numpy as np

from lafz.text.rows import classifier_inputs
from lafz.text.tokens import UNKNOWN_ID, Keys
from lafz_training.classifier_training import train_classifier
from lafz_training.data.batches import Batch, group_by_length
from lafz_training.data.labelled import LabelledTask
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.loop import precision
from lafz_training.networks.classifier import TextClassifier
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe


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
    train_classifier(
        model,
        pretrained,
        task,
        recipe,
        encode=partial(encode_texts, vocabulary),
        encode_with_noise=partial(_encode_with_noise, vocabulary, recipe),
        checkpoint=checkpoint,
        checkpoint_every=recipe.training.checkpoint_every,
    )
    return model


def encode_texts(vocabulary: Vocabulary, rows: Sequence[Keys]) -> Batch:
    batch: Batch = classifier_inputs(rows, vocabulary.alphabet, vocabulary.word_ids)
    batch["spellings"] = (batch.pop("characters"),)
    return batch


def _encode_with_noise(
    vocabulary: Vocabulary, recipe: Recipe, rows: Sequence[Keys], rng: np.random.Generator
) -> Batch:
    batch = encode_texts(vocabulary, rows)
    groups, index = group_by_length(batch["spellings"][0], recipe.learner)
    unlisted = rng.random(batch["words"].shape) < recipe.fine_tuning.word_dropout
    return {
        "spellings": groups,
        "words": index[batch["words"]],
        "word_ids": np.where(unlisted, np.int32(UNKNOWN_ID), batch["word_ids"]),
        "present": batch["present"],
    }
