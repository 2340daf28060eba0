"""A user's labelled file: checked, and split into training and dev texts."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lafz.text.forms import label_form
from lafz.text.scripts import letters_by_script
from lafz.text.tokeniser import tokeniser_for
from lafz.text.tokens import keys_of
from lafz_training.data.files import DataError, read_columns

Labelled = tuple[str, str]  # a text and its label

MIN_TEXTS_PER_LABEL = 10
MAX_LABELS = 100
_DEV_SHARE = 0.2
_MAX_DEV_TEXTS_PER_LABEL = 1000
_LABELS_NAMED = 10


@dataclass(frozen=True)
class Split:
    train: list[Labelled]
    dev: list[Labelled]
    left_out: int  # rows without a word or a label


def read_split(path: Path, text_column: str, label_column: str) -> Split:
    rows = read_columns(path, text_column, label_column, allow_gaps=True)
    usable = [
        (text, label_form(label)) for text, label in rows if label and letters_by_script(text)
    ]
    if not usable:
        raise DataError(f"{path} has no row with words in {text_column} and a {label_column}.")
    # Copies of a text stay on one side, or the dev scores would count what was learned by heart.
    copies: dict[tuple[str, ...], list[Labelled]] = {}
    tokeniser = tokeniser_for()
    for row in usable:
        copies.setdefault(tuple(keys_of(tokeniser(row[0]))), []).append(row)
    by_label: dict[str, list[list[Labelled]]] = {label: [] for _, label in usable}
    for group in copies.values():
        by_label[group[0][1]].append(group)
    _check_labels(path, Counter({label: len(groups) for label, groups in by_label.items()}))

    rng, split = random.Random(0), Split([], [], len(rows) - len(usable))
    for _, groups in sorted(by_label.items()):
        rng.shuffle(groups)
        held_out = min(round(_DEV_SHARE * len(groups)), _MAX_DEV_TEXTS_PER_LABEL)
        split.dev.extend(_rows(groups[:held_out]))
        split.train.extend(_rows(groups[held_out:]))
    return split


def _check_labels(path: Path, texts: Counter[str]) -> None:
    if len(texts) == 1:
        raise DataError(
            f"{path} has one label only, {next(iter(texts))!r}; a classifier needs two."
        )
    if len(texts) > MAX_LABELS:
        raise DataError(
            f"{path} has {len(texts):,} different labels, and the limit is {MAX_LABELS}. "
            "Check --label-column."
        )
    if few := [f"{label!r} has {n}" for label, n in texts.items() if n < MIN_TEXTS_PER_LABEL]:
        raise DataError(
            f"{path} has too few texts: each label needs {MIN_TEXTS_PER_LABEL} different ones, but "
            f"{', '.join(few[:_LABELS_NAMED])}. Add texts, or mend or remove those labels."
        )


def _rows(groups: Iterable[Sequence[Labelled]]) -> list[Labelled]:
    return [row for group in groups for row in group]
