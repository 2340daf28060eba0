"""Train a classifier from a CoCNN."""

from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np

from lafz.text.excerpts import excerpts_of_rows
from lafz.text.rows import classifier_inputs, run_members
from lafz.text.tokens import UNKNOWN_ID, Keys
from lafz_training.classifier_training import train_classifier
from lafz_training.data.among_harmless import among_harmless
from lafz_training.data.batches import Batch, group_by_length
from lafz_training.data.labelled import LabelledTask
from lafz_training.data.vocabulary import Vocabulary
from lafz_training.networks.classifier import PostClassifier, TextClassifier
from lafz_training.networks.language_model import LanguageModel
from lafz_training.recipe import Recipe


def _new_body(recipe: Recipe, vocabulary: Vocabulary, task: LabelledTask) -> LanguageModel:
    blocks = recipe.coordinator.residual_blocks
    changes = {
        "dropout": recipe.fine_tuning.dropout,
        "residual_blocks": min(blocks, task.blocks or blocks),
    }
    coordinator = recipe.coordinator.model_copy(update=changes)
    return LanguageModel(
        recipe.model_copy(update={"coordinator": coordinator}),
        len(vocabulary.alphabet),
        len(vocabulary.top_words),
    )


def new_classifier(recipe: Recipe, vocabulary: Vocabulary, task: LabelledTask) -> TextClassifier:
    body, dropout = _new_body(recipe, vocabulary, task), recipe.fine_tuning.dropout
    if task.categories:
        return PostClassifier(body, task.harmless_index, dropout)
    return TextClassifier(body, len(task.labels), dropout)


def fine_tune(
    recipe: Recipe,
    vocabulary: Vocabulary,
    pretrained: LanguageModel,
    task: LabelledTask,
    checkpoint: Path,
) -> TextClassifier:
    keras.utils.set_random_seed(recipe.seed)
    model = new_classifier(recipe, vocabulary, task)
    if task.blocks:
        weights = {weight.path: weight for weight in pretrained.weights}
        pretrained = _new_body(recipe, vocabulary, task)
        pretrained.set_weights([weights[weight.path].numpy() for weight in pretrained.weights])

    def excerpts(rows: Sequence[Keys]) -> Batch:
        return _excerpt_inputs(rows) if task.categories else {}

    train_classifier(
        model,
        pretrained,
        among_harmless(task, recipe.seed) if task.categories else task,
        recipe,
        encode=lambda rows: encode_texts(vocabulary, rows) | excerpts(rows),
        encode_with_noise=lambda rows, rng: (
            _encode_with_noise(vocabulary, recipe, rows, rng) | excerpts(rows)
        ),
        checkpoint=checkpoint,
        checkpoint_every=recipe.training.checkpoint_every,
    )
    return model


def encode_texts(vocabulary: Vocabulary, rows: Sequence[Keys]) -> Batch:
    batch: Batch = classifier_inputs(rows, vocabulary.alphabet, vocabulary.word_ids)
    batch["spellings"] = (batch.pop("characters"),)
    return batch


def _excerpt_inputs(rows: Sequence[Keys]) -> Batch:
    """List each excerpt's states among those of the padded rows, and each row's excerpts."""
    runs, counts = excerpts_of_rows(rows)
    lengths, ends = np.array(list(map(len, rows))), np.cumsum(counts)[:, None]
    padding_before = np.arange(len(rows)) * lengths.max() - (lengths.cumsum() - lengths)
    members = run_members((runs + padding_before.repeat(counts)[:, None]).astype(np.int32))
    # A row with few excerpts repeats them.
    excerpts = ends - 1 - np.arange(max(counts)) % np.array(counts)[:, None]
    return {
        "members": members["members"],
        "in_excerpt": members["present"],
        "excerpts": excerpts.astype(np.int32),
    }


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
