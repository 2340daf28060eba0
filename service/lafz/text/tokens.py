"""A token, whose span points into the text exactly as it was given."""

from collections.abc import Callable, Sequence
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


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]
