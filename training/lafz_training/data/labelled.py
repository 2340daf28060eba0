"""A classification task's labelled texts, read as the service reads a request."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.text.forms import label_form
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
    folder: Path = Path()  # in which the recipe's further texts lie
    more_dev: dict[str, Examples] = field(default_factory=dict)
    epochs: float | None = None


def read_labelled(path: Path) -> list[tuple[str, str]]:
    return [(text, label_form(label)) for text, label in read_columns(path, "text", "label")]


def read_task(
    recipe: TaskRecipe, data: Path, tokeniser: Tokeniser, count: WordCount
) -> LabelledTask:
    """Read a task's own train and dev files. `with_more_texts` adds its further sources."""
    train, dev = read_labelled(data / recipe.train), read_labelled(data / recipe.dev)
    labels = {label for _, label in train}
    if len(labels) < 2:
        raise DataError(f"{data / recipe.train} has one label only; a classifier needs two.")
    if unseen := sorted({label for _, label in dev} - labels):
        raise DataError(f"{data / recipe.dev} has labels that training lacks: {', '.join(unseen)}.")
    if recipe.harmless and recipe.harmless not in labels:
        raise DataError(
            f"{data / recipe.train} has no label {recipe.harmless}, which is `harmless`."
        )
    return replace(encode_task(train, dev, tokeniser, count), folder=data)


def encode_task(
    train: list[tuple[str, str]], dev: list[tuple[str, str]], tokeniser: Tokeniser, count: WordCount
) -> LabelledTask:
    """Tokenise a task's rows, each of which is a text and its label."""
    labels = sorted({label for _, label in train})
    encoded = [encode(rows, labels, tokeniser, count) for rows in (train, dev)]
    return LabelledTask(labels, encoded[0], encoded[1])


def encode(
    rows: list[tuple[str, str]], labels: list[str], tokeniser: Tokeniser, count: WordCount
) -> Examples:
    return Examples(
        [keys_to_read(tokeniser(text, count))[0] for text, _ in rows],
        np.array([labels.index(label) for _, label in rows], np.int32),
    )
