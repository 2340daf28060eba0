"""A classification task's labelled texts, read as the service reads a request."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats
from lafz.text.forms import label_form
from lafz.text.rows import keys_to_read
from lafz.text.tags_and_emoji import emoji_keys, with_tags_split
from lafz.text.tokeniser import Tokeniser
from lafz.text.tokens import WordCount
from lafz_training.data.files import DataError, read_columns
from lafz_training.sections import TaskRecipe

UNLABELLED = -1


class Post(NamedTuple):
    text: str
    label: str | None
    categories: Mapping[str, bool] = {}  # only those that its source labels


@dataclass(frozen=True)
class Examples:
    rows: list[list[str]]  # each text's keys
    labels: NDArray[np.int32]  # indexes into the task's labels, or UNLABELLED
    categories: Floats  # a column for each of the task's: 1, 0, or NaN where it is not known

    def first(self, count: int) -> "Examples":
        return Examples(self.rows[:count], self.labels[:count], self.categories[:count])

    def digest(self) -> str:
        content = repr((self.rows, self.labels.tolist())).encode() + self.categories.tobytes()
        return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class LabelledTask:
    labels: list[str]
    train: Examples
    dev: Examples
    folder: Path = Path()  # in which the recipe's further texts lie
    more_dev: dict[str, Examples] = field(default_factory=dict)
    epochs: float | None = None
    blocks: int | None = None
    lean: float = 0
    harmless: str | None = None
    categories: Sequence[str] = ()
    emoji: dict[str, str] = field(default_factory=dict)
    sparse_train: Examples | None = None  # `train` and more, if the sparse branch reads more

    @property
    def harmless_index(self) -> int:
        return self.labels.index(str(self.harmless))

    def encode(self, posts: Sequence[Post], tokeniser: Tokeniser, count: WordCount) -> Examples:
        return _encode(posts, self.labels, self.categories, self.emoji, tokeniser, count)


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
    if recipe.moderates and len(labels) > 2:
        raise DataError(f"{data / recipe.train} has more than two labels; `moderates` needs two.")
    return replace(encode_task(train, dev, tokeniser, count), folder=data)


def encode_task(
    train: list[tuple[str, str]], dev: list[tuple[str, str]], tokeniser: Tokeniser, count: WordCount
) -> LabelledTask:
    """Tokenise a task's rows, each of which is a text and its label."""
    labels = sorted({label for _, label in train})
    encoded = [
        _encode([Post(*row) for row in rows], labels, (), {}, tokeniser, count)
        for rows in (train, dev)
    ]
    return LabelledTask(labels, encoded[0], encoded[1])


def _encode(
    posts: Sequence[Post],
    labels: list[str],
    categories: Sequence[str],
    emoji: Mapping[str, str],
    tokeniser: Tokeniser,
    count: WordCount,
) -> Examples:
    rows, grouped = [], emoji_keys(emoji)
    for text, _, _ in posts:
        keys, _ = keys_to_read(
            list(with_tags_split(text, tokeniser(text, count), tokeniser.normalise))
        )
        rows.append([grouped.get(key, key) for key in keys])
    indexes = [UNLABELLED if post.label is None else labels.index(post.label) for post in posts]
    known = [[post.categories.get(name, np.nan) for name in categories] for post in posts]
    return Examples(rows, np.array(indexes, np.int32), np.array(known, np.float32))
