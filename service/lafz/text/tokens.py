"""Split text into tokens whose spans point into the text exactly as it was given."""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import regex

from lafz.text.forms import INVISIBLE, normalise, unstretched

# Keys of whole classes of tokens. No text yields one by spelling it: "<" is a token of its own.
UNKNOWN = "<unknown>"
LINE_START = "<line>"
NUMBER = "<number>"
LINK = "<link>"
HANDLE = "<handle>"
CLASS_KEYS = (UNKNOWN, LINE_START, NUMBER, LINK, HANDLE)
UNKNOWN_ID = CLASS_KEYS.index(UNKNOWN)  # every model's top words begin with the class keys

DANDA = "\u0964"
# No language here has a longer word, and normalising a long run of marks takes quadratic time.
LONGEST_WORD = 64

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


_LETTER = rf"\p{{L}}\p{{M}}{INVISIBLE}"
_URL_TAIL = r"""(?:[^\s<>"\u0964\u200b]*[^\s<>"\u0964\u200b.,;:!?')\]])?"""
_TOKEN = regex.compile(
    rf"""
      (?P<link>
          (?i:https?|www)\b{_URL_TAIL}
        | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}}+@[A-Za-z0-9-]{{1,63}}+(?:\.[A-Za-z0-9-]{{1,63}}+)+
        | (?:[A-Za-z0-9-]{{1,63}}+\.){{1,4}}(?:com|org|net|edu|gov|info|io|pk|bd|in|co|ly)\b
          (?:/{_URL_TAIL})? )
    | (?P<handle> @[{_LETTER}\p{{Nd}}_]+ )
    | (?P<tag> \#[\p{{L}}\p{{Nd}}][{_LETTER}\p{{Nd}}_]* )
    | (?P<word>
          [\p{{L}}\p{{M}}\p{{Nd}}]
          (?:[{_LETTER}\p{{Nd}}]++ | ['\u2019](?=\p{{L}}) | (?<=\p{{Nd}})[.,:/-](?=\p{{Nd}}))*+ )
    | (?P<line_break> [\n\r\u2028\u2029]\s* )
    | (?P<danda> [\u0964\u0965\u09f7|]+ )
    | (?P<symbol> (?P<sign>[^\s\p{{Cc}}\p{{Cf}}\p{{Cs}}])(?:(?P=sign)|[\u20e3{INVISIBLE}])*+ )
    """,
    regex.VERBOSE,
)
# No token reaches across the edge of one of these.
_CHUNK = re.compile(r"[^ \n\r\u2028\u2029]+|[\n\r\u2028\u2029][^\S\x1c-\x1f]*")
_THRICE = re.compile(r"(.)\1\1")
_DIGIT = regex.compile(r"\p{Nd}")
_PLAIN_SIGNS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2026", "''\"\"--.")
_CLASS_OF = {"link": LINK, "handle": HANDLE, "line_break": LINE_START}
_CHUNKS_REMEMBERED = 2**14
_VISARGAS = ("\u0903", "\u0983")


def tokenise(text: str) -> list[Token]:
    """Tokens in order. Spaces and invisible characters between them belong to none."""
    tokens = []
    for match in _CHUNK.finditer(text):
        chunk, offset = match[0], match.start()
        for kind, key, start, end in (_remembered if len(chunk) <= LONGEST_WORD else _split)(chunk):
            tokens.append(Token(kind, key, offset + start, offset + end))
    return tokens


def settle(tokens: list[Token], count: WordCount) -> list[Token]:
    """Decide what only a language's word counts can: whether a colon is typed for a visarga, and
    which usual spelling a word with stretched letters stands for."""
    if any(token.key == ":" for token in tokens):
        tokens = _join_visargas(tokens, count)
    if not _THRICE.search(" ".join([token.key for token in tokens])):
        return tokens
    return [_unstretch(token, count) if token.kind is Kind.WORD else token for token in tokens]


def _read(group: str | None, typed: str) -> tuple[Kind, str]:
    if group in _CLASS_OF:
        return Kind(group), _CLASS_OF[group]
    if group == "danda":
        return Kind.SYMBOL, DANDA
    if group == "symbol":
        return Kind.SYMBOL, typed[0].translate(_PLAIN_SIGNS)
    if group == "word" and _DIGIT.search(typed, concurrent=False):
        return Kind.NUMBER, NUMBER
    if len(typed) > LONGEST_WORD:
        return Kind.SYMBOL, UNKNOWN
    return Kind(group), normalise(typed)


def _split(chunk: str) -> list[Token]:
    # By default each match frees the interpreter's lock, then waits for it behind other threads.
    matches = _TOKEN.finditer(chunk, concurrent=False)
    tokens = (Token(*_read(match.lastgroup, match[0]), *match.span()) for match in matches)
    return [token for token in tokens if token.key]


_remembered = lru_cache(_CHUNKS_REMEMBERED)(_split)


def _unstretch(token: Token, count: WordCount) -> Token:
    spellings = unstretched(token.key)
    return token._replace(key=max(spellings, key=count)) if spellings else token


def _join_visargas(tokens: list[Token], count: WordCount) -> list[Token]:
    joined: list[Token] = []
    position = 0
    while position < len(tokens):
        token, used = _with_visarga(tokens[position : position + 3], count)
        joined.append(token)
        position += used
    return joined


def _with_visarga(run: list[Token], count: WordCount) -> tuple[Token, int]:
    """The word that starts `run`, with its colon if that is a visarga, and the tokens it took."""
    first = run[0]
    if first.kind is not Kind.WORD or len(run) < 2:
        return first, 1
    colon, last = run[1], run[-1]
    if colon.key != ":" or colon.start != first.end:
        return first, 1
    for visarga in _VISARGAS:
        stem = first.key + visarga
        if last.kind is Kind.WORD and last.start == colon.end and count(stem + last.key):
            return Token(Kind.WORD, stem + last.key, first.start, last.end), 3
        # Writers also type a visarga for a colon, so a final one must be the commoner spelling.
        if count(stem) > count(first.key):
            return Token(Kind.WORD, stem, first.start, colon.end), 2
    return first, 1
