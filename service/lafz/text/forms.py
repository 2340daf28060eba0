"""Forms of a word that are the same in every language: decomposed, unstretched, capitalised."""

import itertools
import unicodedata

import regex

_STRETCH = regex.compile(r"(\p{L}|\p{M})\1{2,}")
_MAX_STRETCHES = 4  # each one doubles the spellings to try


def decompose(key: str) -> str:
    """Return the form in which prefixes are compared. A typed e-kar may still become an o-kar."""
    return unicodedata.normalize("NFD", key)


def unstretched(key: str) -> list[str]:
    """Return the spellings with each run of three or more letters cut to two or one, if there is a
    run.
    """
    pieces = _STRETCH.split(key, concurrent=False)
    if len(pieces) == 1:
        return []
    options = [
        (piece,) if i % 2 == 0 else (piece * 2, piece) if i < 2 * _MAX_STRETCHES else (piece,)
        for i, piece in enumerate(pieces)
    ]
    return ["".join(choice) for choice in itertools.product(*options)]


def label_form(label: str) -> str:
    return unicodedata.normalize("NFC", label.strip().lower())


def match_capitals(word: str, typed: str) -> str:
    """Give `word` the capitals of what the user typed: all of them, the first, or none."""
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if typed[:1].isupper() else word
