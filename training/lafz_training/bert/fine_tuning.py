"""Train a classifier from a BERT or a RoBERTa."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import keras
import numpy as np

from lafz.text.pieces import Pieces, window_inputs
from lafz.text.tokens import Keys
from lafz_training.bert.recipe import BertRecipe
from lafz_training.classifier_training import train_classifier
from lafz_training.data.batches import Batch
from lafz_training.data.labelled import LabelledTask
from lafz_training.loop import precision
from lafz_training.networks.classifier import EncoderClassifier
from lafz_training.networks.masked_model import MaskedModel


def fine_tune_encoder(
    recipe: BertRecipe,
    pieces: Pieces,
    pretrained: MaskedModel,
    task: LabelledTask,
    checkpoint: Path,
) -> EncoderClassifier:
    keras.utils.set_random_seed(recipe.seed)
    dropout = recipe.fine_tuning.dropout
    with precision(recipe.training.bfloat16):
        model = EncoderClassifier(MaskedModel(pretrained.shape, dropout), len(task.labels), dropout)
    train_classifier(
        model,
        pretrained,
        task,
        recipe,
        encode=partial(encode_texts, recipe, pieces),
        encode_with_noise=partial(_encode_with_noise, recipe, pieces),
        checkpoint=checkpoint,
        checkpoint_every=recipe.training.checkpoint_every,
    )
    return model


def encode_texts(recipe: BertRecipe, pieces: Pieces, rows: Sequence[Keys]) -> Batch:
    return window_inputs([pieces.windows(keys, recipe.training.row_length)[0] for keys in rows])


def _encode_with_noise(
    recipe: BertRecipe, pieces: Pieces, rows: Sequence[Keys], rng: np.random.Generator
) -> Batch:
    batch = encode_texts(recipe, pieces, rows)
    ids = batch["ids"]
    dropped = rng.random(ids.shape) < recipe.fine_tuning.word_dropout
    dropped &= ~np.isin(ids, pieces.controls)
    return batch | {"ids": np.where(dropped, np.int32(pieces.controls.mask), ids)}
