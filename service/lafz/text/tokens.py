"""A token, whose span points into the text exactly as it was given."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import NamedTuple

# Keys of whole classes of tokens. No text yields one by spelling it: "<" is a token of its own.
UNKNOWN = "<unknown>"
LINE_START = "<line>"
NUMBER = "<number>"
LINK = "<link>"
HANDLE = "<handle>"
CLASS_KEYS = (UNKNOWN, LINE_START, NUMBER, LINK, HANDLE)
UNKNOWN_ID = CLASS_KEYS.index(UNKNOWN)  # every model's top words begin with the class keys

# No language here has a longer word, and normalising a long run of marks takes quadratic time.
LONGEST_WORD = 64

Keys = Sequence[str]
WordCount = Callable[[str], int]


class Kind(Enum):
    WORD = "word"
    NUMBER = "number"  # anything with a digit in it
    LINK = "link"  # a URL or an e-mail address
    HANDLE = "handle"
    TAG = "tag"
    SYMBOL = "symbol"  # punctuation, emoji, and letter runs too long to be words
    LINE_BREAK = "line_break"


class Token(NamedTuple):
    kind: Kind
    key: str
    start: int
    end: int


def is_punctuation(token: Token) -> bool:
    """Whether the token is a sign that tells a reviewer nothing. An emoji is not one."""
    is_sign = token.kind is Kind.SYMBOL and len(token.key) == 1
    return (is_sign and unicodedata.category(token.key)[0] == "P") or token.kind is Kind.LINE_BREAK


def keys_of(tokens: Iterable[Token]) -> list[str]:
    return [token.key for token in tokens]
