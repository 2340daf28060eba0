"""Words as one stream of letters, which is how a transducer reads them."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from lafz.text.tokens import Keys

UNFINISHED = "-"  # ends a word that is still being typed; no key has it
GAP = 0  # after each word
LABEL_HISTORY = 4  # how many of its last labels each step reads

_OTHER_LETTER = 1
_STRETCH = re.compile(r"(.)(?=\1\1)")
_ACCENTS = re.compile("[\u0300-\u036f]")


def roman_key(key: str) -> str:
    """Remove a key's accents, and cut a stretched letter to two."""
    plain = key if key.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return _STRETCH.sub("", plain)


class LetterStream:
    def __init__(self, letters: str) -> None:
        self._ids = {letter: i for i, letter in enumerate(letters, _OTHER_LETTER + 1)}
        self.size = len(letters) + _OTHER_LETTER + 1
        self._ids["\n"] = GAP

    def __call__(self, words: Keys) -> NDArray[np.int32]:
        letters = "\n".join([*words, ""])
        return np.array([self._ids.get(letter, _OTHER_LETTER) for letter in letters], np.int32)
