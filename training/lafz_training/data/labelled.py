"""A classification task's labelled texts, read as the service reads a request."""

import hashlib
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.text.rows import keys_to_read
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import WordCount
from lafz_training.data.files import DataError, read_columns
from lafz_training.sections import TaskRecipe


@dataclass(frozen=True)
class Examples:
    rows: list[list[str]]  # each text's keys
    labels: NDArray[np.int32]  # indexes into the task's labels

    def digest(self) -> str:
        return hashlib.sha256(repr((self.rows, self.labels.tolist())).encode()).hexdigest()


@dataclass(frozen=True)
class LabelledTask:
    labels: list[str]
    train: Examples
    dev: Examples


def label_form(label: str) -> str:
    return unicodedata.normalize("NFC", label.lower())


def read_task(
    recipe: TaskRecipe, data: Path, tokeniser: Tokeniser, count: WordCount
) -> LabelledTask:
    train, dev = (
        [(text, label_form(label)) for text, label in read_columns(data / path, "text", "label")]
        for path in (recipe.train, recipe.dev)
    )
    labels = {label for _, label in train}
    if len(labels) < 2:
        raise DataError(f"{data / recipe.train} has one label only; a classifier needs two.")
    if unseen := sorted({label for _, label in dev} - labels):
        raise DataError(f"{data / recipe.dev} has labels that training lacks: {', '.join(unseen)}.")
    return encode_task(train, dev, tokeniser, count)


def encode_task(
    train: list[tuple[str, str]], dev: list[tuple[str, str]], tokeniser: Tokeniser, count: WordCount
) -> LabelledTask:
    """Each row is a text and its label."""
    labels = sorted({label for _, label in train})

    def encode(table: list[tuple[str, str]]) -> Examples:
        return Examples(
            [keys_to_read(tokeniser(text, count))[0] for text, _ in table],
            np.array([labels.index(label) for _, label in table], np.int32),
        )

    return LabelledTask(labels, encode(train), encode(dev))
