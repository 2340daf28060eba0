"""Pad the language model's batches to one shape, since JAX compiles anew for each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.text.alphabet import PADDING

ABSENT = -1  # pads the indexes of the contrastive loss

_MAX_REPEATS = 128


def in_one_shape(batch: dict[str, Any], width: int, misspelt_words: int = 0) -> dict[str, Any]:
    """The loss and its gradients stay as they were: nothing reads what is added."""
    max_words = batch["words"].size + misspelt_words
    groups = [
        np.pad(group, [(0, 0), (0, width - group.shape[1])], constant_values=PADDING)
        for group in batch["spellings"]
    ]
    # Length groups are filled up with repeats, which may take them past the count of words.
    capacity = max_words + misspelt_words + _MAX_REPEATS
    padded = {"spellings": (_padded(np.vstack(groups), capacity, PADDING),)}
    if "rivals" not in batch:
        return batch | padded
    sizes = {"rivals": max_words, "misspelt": misspelt_words, "meant": misspelt_words}
    return batch | padded | {name: _padded(batch[name], n, ABSENT) for name, n in sizes.items()}


def _padded(rows: NDArray[np.int32], count: int, filler: int) -> NDArray[np.int32]:
    return np.concatenate([rows, np.full((count - len(rows), *rows.shape[1:]), filler, np.int32)])
