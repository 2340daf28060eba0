"""Texts as rows of keys, and those rows as the arrays that the networks take."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, Key
from lafz.text.alphabet import Alphabet
from lafz.text.tokens import LINE_START, Keys, Kind, Token

WORDS_READ = 512  # the most words that a classifier reads at once
_LONGEST_RUN_OF_OTHERS = 8  # or a wall of emoji would cost more than all the words


def index_distinct(keys: Sequence[Key]) -> tuple[list[Key], NDArray[np.int32]]:
    """Return the distinct keys, and each key's index among them."""
    indices = dict(zip(dict.fromkeys(keys), count()))
    return list(indices), np.fromiter(map(indices.__getitem__, keys), np.int32, len(keys))


def padded_rows(
    values: NDArray[np.int32], lengths: Sequence[int]
) -> tuple[NDArray[np.int32], Floats]:
    """Cut `values` into rows that are padded on the right. Also return a mask of the real cells."""
    present = np.arange(max(lengths)) < np.array(lengths)[:, None]
    cells = np.zeros(present.shape, np.int32)
    cells[present] = values
    return cells, present.astype(np.float32)


def whole_rows(rows: Sequence[Keys]) -> NDArray[np.int32]:
    """Return where each row starts and ends, if the rows are laid end to end."""
    return np.array(list(pairwise(accumulate(map(len, rows), initial=0))), np.int32)


def run_members(runs: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    """Return the indices in each run, padded, and a mask of the real ones."""
    starts, ends = runs[:, :1], runs[:, 1:]
    members = starts + np.arange((ends - starts).max(), dtype=np.int32)
    present = members < ends
    return {"members": members * present, "present": present.astype(np.float32)}


def runs_of_like_length(
    lengths: Sequence[int], capacity: int, spread: float = 2
) -> Iterator[list[int]]:
    """Group rows of similar length, and yield each group's indices.

    A padded group has at most `capacity` cells, unless it is one row. Its longest row is at most
    `spread` times its shortest.
    """
    run: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if run and (
            (len(run) + 1) * lengths[index] > capacity or lengths[index] > spread * lengths[run[0]]
        ):
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def keys_to_read(tokens: Sequence[Token]) -> tuple[list[str], bool]:
    """Return the keys that a classifier reads of a text, and whether any words were left out."""
    keys, words, others, word = [LINE_START], 0, 0, Kind.WORD
    for token in tokens:
        words, others = (words + 1, 0) if token.kind is word else (words, others + 1)
        if words > WORDS_READ:
            return keys, True
        if others <= _LONGEST_RUN_OF_OTHERS:
            keys.append(token.key)
    return keys, False


def classifier_inputs(
    rows: Sequence[Keys], alphabet: Alphabet, word_ids: Callable[[Keys], NDArray[np.int32]]
) -> dict[str, NDArray[Any]]:
    """Encode rows as letters. A classifier has its own word encoder, so it cannot take CNNvecs."""
    distinct, indices = index_distinct([key for row in rows for key in row])
    words, present = padded_rows(indices, list(map(len, rows)))
    return {
        "words": words,
        "present": present,
        "characters": alphabet.encode(distinct, is_trimmed=True),
        "word_ids": word_ids(distinct)[words],
    }
