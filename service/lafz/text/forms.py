"""The forms of one word: its lookup key, its display form and its capitals."""

import itertools
import unicodedata
from functools import lru_cache

import regex

ZWJ = "\u200d"
# Characters that sit inside a word without being part of its spelling.
INVISIBLE = "\u200c\u200d\u00ad\u2060\ufe0e\ufe0f"

_WITHOUT_INVISIBLE = str.maketrans("\u2019", "'", INVISIBLE)
_OLD_KHANDA_TA = "\u09a4\u09cd\u200d"
_KHANDA_TA = "\u09ce"
# Sequences that look like one letter and that NFC leaves apart. Later rules build on earlier ones.
_LOOKALIKES = (
    ("\u09be\u09c7", "\u09cb"),
    ("\u0985\u09be", "\u0986"),
    ("\u093e\u0947", "\u094b"),
    ("\u093e\u0948", "\u094c"),
    ("\u093e\u0945", "\u0949"),
    ("\u0905\u093e", "\u0906"),
    ("\u0905\u094b", "\u0913"),
    ("\u0905\u094c", "\u0914"),
    ("\u0905\u0949", "\u0911"),
    ("\u090f\u0947", "\u0910"),
)
_RA_YA = "\u09b0\u09cd\u09af"
_JOINED_RA_YA = "\u09b0\u200d\u09cd\u09af"
_TYPED_RA_YA = regex.compile("\u09b0[\u200c\u200d]+\u09cd\u09af")
_STRETCH = regex.compile(r"(\p{L}|\p{M})\1{2,}")
_MOST_STRETCHES = 4  # each one doubles the spellings to try
_FORMS_REMEMBERED = 2**13


def normalise(word: str) -> str:
    """The key under which a word is looked up and read by the models. Marks are never stripped."""
    if word.isascii():
        return word.lower()
    key = word.replace(_OLD_KHANDA_TA, _KHANDA_TA).translate(_WITHOUT_INVISIBLE)
    key = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", key).lower())
    for typed, meant in _LOOKALIKES:
        key = key.replace(typed, meant)
    return key


@lru_cache(_FORMS_REMEMBERED)
def display_form(word: str) -> str:
    """The key, with the joiner that keeps Bengali ra + ya-phala from being drawn as a reph."""
    parts = _TYPED_RA_YA.split(word, concurrent=False)
    form = _JOINED_RA_YA.join(normalise(part) for part in parts)
    # No word begins with a reph, so the joiner belongs there even when the source lost it.
    return _JOINED_RA_YA + form.removeprefix(_RA_YA) if form.startswith(_RA_YA) else form


def decompose(key: str) -> str:
    """The form in which prefixes are compared: a typed e-kar may still grow into an o-kar."""
    return unicodedata.normalize("NFD", key)


def unstretched(key: str) -> list[str]:
    """The spellings with each run of three or more letters cut to two or one; none if no run."""
    pieces = _STRETCH.split(key, concurrent=False)
    if len(pieces) == 1:
        return []
    options = [
        (piece,) if i % 2 == 0 else (piece * 2, piece) if i < 2 * _MOST_STRETCHES else (piece,)
        for i, piece in enumerate(pieces)
    ]
    return ["".join(choice) for choice in itertools.product(*options)]


def match_capitals(word: str, typed: str) -> str:
    """Give `word` the capitals of what the user typed: all of them, the first, or none."""
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if typed[:1].isupper() else word
