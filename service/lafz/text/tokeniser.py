"""Split text into tokens, by a language's rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

import regex

from lafz.languages.language import NormalFormRules
from lafz.text.forms import unstretched
from lafz.text.normal_form import INVISIBLE, NormalForm, rules_for
from lafz.text.tokens import (
    HANDLE,
    LINE_START,
    LINK,
    LONGEST_WORD,
    NUMBER,
    UNKNOWN,
    Keys,
    Kind,
    Token,
    WordCount,
    keys_of,
)

SHORT_TEXT = 2048  # characters

_LETTER = rf"\p{{L}}\p{{M}}{INVISIBLE}"
# A line, and the white space after it. No token reaches across the edge of either, or a space.
_LINE = re.compile(r"([^\n\r\u2028\u2029]*+)([^\S\x1c-\x1f]*+)")
_USUAL_LETTERS = regex.findall(
    r"[\p{L}\p{M}]", "".join(map(chr, [*range(128), *range(0x600, 0xA00)]))
)
_PLAIN_WORD = re.compile(rf"(?!(?i:http|www))[{''.join(_USUAL_LETTERS)}]{{1,{LONGEST_WORD}}}")
_THRICE = re.compile(r"(.)\1\1")
_DIGIT = regex.compile(r"\p{Nd}")
_PLAIN_SIGNS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2026", "''\"\"--.")
_CLASS_OF = {"link": LINK, "handle": HANDLE, "line_break": LINE_START}
_CACHED_CHUNKS = 2**13
_WORD = Kind.WORD  # to look up a member of an enum is slow
_new_token = partial(tuple.__new__, Token)  # this is twice as fast as calling Token()


def _token_pattern(marks: dict[str, str]) -> regex.Pattern[str]:
    """`marks` has each mark's key, and the characters that are typed for it."""
    stops = "".join(key for key in marks if not key.isascii())
    url_tail = rf"""(?:[^\s<>"{stops}\u200b]*[^\s<>"{stops}\u200b.,;:!?')\]])?"""
    mark = "|".join(f"[{regex.escape(typed)}]+" for typed in marks.values())
    return regex.compile(
        rf"""
          (?P<link>
              (?i:https?|www)\b{url_tail}
            | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}}+@[A-Za-z0-9-]{{1,63}}+(?:\.[A-Za-z0-9-]{{1,63}}+)+
            | (?:[A-Za-z0-9-]{{1,63}}+\.){{1,4}}(?:com|org|net|edu|gov|info|io|pk|bd|in|co|ly)\b
              (?:/{url_tail})? )
        | (?P<handle> @[{_LETTER}\p{{Nd}}_]+ )
        | (?P<tag> \#[\p{{L}}\p{{Nd}}][{_LETTER}\p{{Nd}}_]* )
        | (?P<word>
              [\p{{L}}\p{{M}}\p{{Nd}}]
              (?:[{_LETTER}\p{{Nd}}]++ | ['\u2019](?=\p{{L}}) | (?<=\p{{Nd}})[.,:/-](?=\p{{Nd}}))*+)
        | (?P<line_break> [\n\r\u2028\u2029]\s* )
        | (?P<mark> {mark} )
        | (?P<symbol> (?P<sign>[^\s\p{{Cc}}\p{{Cf}}\p{{Cs}}])(?:(?P=sign)|[\u20e3{INVISIBLE}])*+ )
        """,
        regex.VERBOSE,
    )


class Tokeniser:
    def __init__(self, rules: Sequence[NormalFormRules]) -> None:
        form = NormalForm(rules)
        self.normalise, self.display_form, self.show_key = form.key, form.display, form.show_key
        # A word may be found with either of two; this order is part of the normal form.
        self.visargas = sorted(rule_set.visarga for rule_set in rules if rule_set.visarga)
        marks: dict[str, str] = {}
        for key, typed in (pair for rule_set in rules for pair in rule_set.marks.items()):
            marks[key] = marks.get(key, "") + typed
        self._mark_keys = {character: key for key in marks for character in marks[key]}
        self._pattern = _token_pattern(marks)
        self._cached_split = lru_cache(_CACHED_CHUNKS)(lambda chunk: tuple(self._split(chunk)))

    def __call__(self, text: str, count: WordCount | None = None) -> list[Token]:
        """Tokenise a text. With word counts, also `resolve` the tokens."""
        tokens = list(self.scan(text))
        return list(self.resolve(tokens, count)) if count else tokens

    def scan(self, text: str) -> Iterator[Token]:
        """Yield the tokens in order.

        Spaces and invisible characters between them belong to none.
        """
        cached, split = self._cached_split, self._split
        for line in _LINE.finditer(text):
            for offset, chunks in ((line.start(), line[1].split(" ")), (line.end(1), [line[2]])):
                for chunk in chunks:
                    tokens = cached(chunk) if (size := len(chunk)) <= LONGEST_WORD else split(chunk)
                    for kind, key, start, end in tokens:
                        yield _new_token((kind, key, offset + start, offset + end))
                    offset += size + 1

    def scan_without_spans(self, text: str) -> Iterator[Token]:
        """Like `scan`, and much faster, but the tokens' spans are wrong."""
        chunks: list[str] = []
        for line, gap in _LINE.findall(text):
            chunks += *line.split(" "), gap
        if max(map(len, chunks)) > LONGEST_WORD:
            return self.scan(text)
        return chain.from_iterable(map(self._cached_split, chunks))

    def words(self, text: str) -> list[str]:
        """Return the keys of the text's words."""
        return [key for kind, key, _, _ in self.scan_without_spans(text) if kind is _WORD]

    def resolve(self, tokens: list[Token], count: WordCount) -> Iterable[Token]:
        """Decide what only word counts can: whether a colon is typed for a visarga, and which
        usual spelling a word with stretched letters stands for."""
        keys = keys_of(tokens)
        if not needs_resolving(keys):
            return tokens
        joined = self._join_visargas(tokens, count) if ":" in keys else tokens
        return (
            _unstretch(token, count) if _THRICE.search(token.key) and token.kind is _WORD else token
            for token in joined
        )

    def _split(self, chunk: str) -> Iterable[Token]:
        if _PLAIN_WORD.fullmatch(chunk):  # as most chunks are
            key = self.normalise(chunk)
            return [_new_token((_WORD, key, 0, len(chunk)))] if key else []
        # By default each match frees the interpreter's lock, then waits for it behind others.
        matches = self._pattern.finditer(chunk, concurrent=False)
        tokens = (Token(*self._read(match.lastgroup, match[0]), *match.span()) for match in matches)
        return (token for token in tokens if token.key)

    def _read(self, group: str | None, typed: str) -> tuple[Kind, str]:
        if group in _CLASS_OF:
            return Kind(group), _CLASS_OF[group]
        if group == "mark":
            return Kind.SYMBOL, self._mark_keys[typed[0]]
        if group == "symbol":
            return Kind.SYMBOL, typed[0].translate(_PLAIN_SIGNS)
        if group == "word" and _DIGIT.search(typed, concurrent=False):
            return Kind.NUMBER, NUMBER
        if len(typed) > LONGEST_WORD:
            return Kind.SYMBOL, UNKNOWN
        return Kind(group), self.normalise(typed)

    def _join_visargas(self, tokens: list[Token], count: WordCount) -> Iterator[Token]:
        position = 0
        while position < len(tokens):
            token, used = self._with_visarga(tokens[position : position + 3], count)
            yield token
            position += used

    def _with_visarga(self, run: list[Token], count: WordCount) -> tuple[Token, int]:
        """Return the word that starts `run`, with its colon if that is a visarga, and the number of
        tokens used.
        """
        first = run[0]
        if first.kind is not Kind.WORD or len(run) < 2:
            return first, 1
        colon, last = run[1], run[-1]
        if colon.key != ":" or colon.start != first.end:
            return first, 1
        for visarga in self.visargas:
            stem = first.key + visarga
            if last.kind is Kind.WORD and last.start == colon.end and count(stem + last.key):
                return Token(Kind.WORD, stem + last.key, first.start, last.end), 3
            # Writers also type a visarga for a colon, so a final one must be the commoner spelling.
            if count(stem) > count(first.key):
                return Token(Kind.WORD, stem, first.start, colon.end), 2
        return first, 1


_TOKENISERS: dict[str, Tokeniser] = {}


@lru_cache
def tokeniser_for(language: str | None = None, version: int | None = None) -> Tokeniser:
    """Return a language's tokeniser, by default of the newest normal form.

    Equal rules share one.
    """
    rules = rules_for(language, version)
    if (name := repr(rules)) not in _TOKENISERS:
        _TOKENISERS[name] = Tokeniser(rules)
    return _TOKENISERS[name]


def needs_resolving(keys: Keys) -> bool:
    return ":" in keys or bool(_THRICE.search(" ".join(keys)))


def _unstretch(token: Token, count: WordCount) -> Token:
    spellings = unstretched(token.key)
    return token._replace(key=max(spellings, key=count)) if spellings else token
