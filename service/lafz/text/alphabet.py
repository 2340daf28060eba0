"""Words as rows of character ids, the input of the Vocabulary Learner."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from lafz.text.tokens import CLASS_KEYS

PADDING = 0
_UNKNOWN_CHARACTER = 1
_WORD_END = 2
_RESERVED = 3


class Alphabet:
    def __init__(self, characters: str, width: int) -> None:
        self.characters = characters
        self.width = width
        self._ids = {symbol: i for i, symbol in enumerate([*CLASS_KEYS, *characters], _RESERVED)}

    def __len__(self) -> int:
        return _RESERVED + len(self._ids)

    def encode(self, keys: Sequence[str], is_trimmed: bool = False) -> NDArray[np.int32]:
        """Return a row for each key: its characters, an end mark, and then padding.

        Trimmed rows are only as long as the longest key needs.
        """
        words = [[key] if key in CLASS_KEYS else self._shorten(key) for key in keys]
        width = 1 + max(map(len, words), default=0) if is_trimmed else self.width
        ids: list[int] = []
        for symbols in words:
            ids += map(self._ids.get, symbols, repeat(_UNKNOWN_CHARACTER))
            ids += [_WORD_END] + [PADDING] * (width - len(symbols) - 1)
        return np.array(ids, np.int32).reshape(len(keys), width)

    def _shorten(self, key: str) -> str:
        """Drop the middle of a word that is too long, since its ending carries the inflection."""
        capacity = self.width - 1
        return (
            key
            if len(key) <= capacity
            else key[: capacity - capacity // 2] + key[-(capacity // 2) :]
        )
