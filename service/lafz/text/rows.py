"""Texts as rows of keys, and those rows as the arrays that the networks take."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats
from lafz.text.alphabet import Alphabet, trim_padding
from lafz.text.tokens import LINE_START, Keys, Kind, Token

WORDS_READ = 512  # by a classifier, at once
_LONGEST_RUN_OF_OTHERS = 8  # or a wall of emoji would cost more than all the words


def index_distinct(keys: Keys) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct keys, and the place of each key among them."""
    places: dict[str, int] = {}
    indexes = [places.setdefault(key, len(places)) for key in keys]
    return list(places), np.array(indexes, np.int32)


def padded_rows(
    values: NDArray[np.int32], lengths: Sequence[int]
) -> tuple[NDArray[np.int32], Floats]:
    """`values` cut into rows and padded on the right, and a mask of the cells that have one."""
    present = np.arange(max(lengths)) < np.array(lengths)[:, None]
    cells = np.zeros(present.shape, np.int32)
    cells[present] = values
    return cells, present.astype(np.float32)


def runs_of_like_length(
    lengths: Sequence[int], room: int, spread: float = 2
) -> Iterator[list[int]]:
    """The places of rows to run together. Padded, they take at most `room`, or are one row.

    The longest is at most `spread` times the shortest.
    """
    run: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if run and ((len(run) + 1) * lengths[at] > room or lengths[at] > spread * lengths[run[0]]):
            yield run
            run = []
        run.append(at)
    if run:
        yield run


def keys_to_read(tokens: Sequence[Token]) -> tuple[list[str], bool]:
    """What a classifier reads of a text, and whether that leaves words unread."""
    keys, words, others = [LINE_START], 0, 0
    for token in tokens:
        words, others = (words + 1, 0) if token.kind is Kind.WORD else (words, others + 1)
        if words > WORDS_READ:
            return keys, True
        if others <= _LONGEST_RUN_OF_OTHERS:
            keys.append(token.key)
    return keys, False


def classifier_inputs(
    rows: Sequence[Keys], alphabet: Alphabet, word_ids: Callable[[Keys], NDArray[np.int32]]
) -> dict[str, NDArray[Any]]:
    """A classifier has its own fine-tuned Vocabulary Learner, so it takes letters, not CNNvecs."""
    distinct, places = index_distinct([key for row in rows for key in row])
    words, present = padded_rows(places, list(map(len, rows)))
    return {
        "words": words,
        "present": present,
        "characters": trim_padding(alphabet.encode(distinct)),
        "word_ids": word_ids(distinct)[words],
    }
