"""Read the words that a writer hid from a filter: b a d, b.a.d, b4d and b*d."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

import regex

from lafz.text.tokens import Kind, Token, WordCount

_LETTER = r"\p{L}\p{M}{0,3}"
_DISGUISE = regex.compile(
    rf"""(?<![\p{{L}}\p{{M}}\p{{Nd}}*@$])
    (?: (?P<spaced> {_LETTER} (?P<gap>[ ._*-]) {_LETTER} (?:(?P=gap){_LETTER}){{1,20}} )
      | (?P<signs> [\p{{L}}\p{{M}}]{{0,20}}+
                  (?:[0134578*@$]{{1,6}}+ [\p{{L}}\p{{M}}]{{0,20}}+){{1,6}} ) )
    (?![\p{{L}}\p{{M}}\p{{Nd}}])""",
    regex.VERBOSE,
)
# Every disguise has one of these, which are ten times as quick to look for.
_SIGN_BY_A_LETTER = re.compile(r"[0134578*@$](?:(?<=[^\s!-@].)|(?<!@)[^\s!-@])")
_LONE_LETTERS = re.compile(r"([ ._*-])\w[^\w\s!-~]{0,3}\1\w[^\w\s!-~]{0,3}+(?![^\W\d_])")
_LOOKALIKES = {
    "0": "o",
    "1": "il",
    "3": "e",
    "4": "a",
    "5": "s",
    "7": "t",
    "8": "b",
    "@": "a",
    "$": "s",
}
_MIN_LETTERS, _MAX_SIGNS = 2, 4
_MIN_COUNT = 3  # of a word that is not offensive
_CACHED_WORDS = 2**10


def may_be_disguised(text: str) -> bool:
    return bool(_SIGN_BY_A_LETTER.search(text) or _LONE_LETTERS.search(text))


class Disguises:
    def __init__(
        self,
        normalise: Callable[[str], str],
        count: WordCount,
        is_offensive: Callable[[str], bool],
        offensive: Iterable[str],
    ) -> None:
        self._normalise, self._count, self._is_offensive = normalise, count, is_offensive
        self._offensive = "\n".join(sorted(offensive, key=lambda word: (-count(word), word)))
        self._meant = lru_cache(_CACHED_WORDS)(self._uncovered)

    def __call__(self, text: str, tokens: Sequence[Token]) -> Iterator[Token]:
        """Yield the tokens, with each disguised word as the word that it stands for."""
        index = 0
        for match in _DISGUISE.finditer(text, concurrent=False):
            while index < len(tokens) and tokens[index].start < match.start():
                yield tokens[index]
                index += 1
            typed = match[0].replace(match["gap"] or " ", "")
            is_whole = index < len(tokens) and tokens[index].start == match.start()
            if (
                is_whole
                and tokens[index].kind not in (Kind.LINK, Kind.HANDLE)
                and (key := self._meant(typed))
            ):
                yield Token(Kind.WORD, key, *match.span())
                while index < len(tokens) and tokens[index].start < match.end():
                    index += 1
        yield from tokens[index:]

    def _uncovered(self, typed: str) -> str | None:
        key = self._normalise(typed)
        signs = sum(sign in _LOOKALIKES for sign in key)
        if len(key) - signs - key.count("*") < _MIN_LETTERS or signs > _MAX_SIGNS:
            return None
        words = list(map("".join, product(*(_LOOKALIKES.get(sign, sign) for sign in key))))
        if "*" in key:  # one that begins a word marks emphasis
            pattern = re.escape(words[0]).replace(r"\*", "." if key.isascii() else ".{1,2}")
            found = None if key[0] == "*" else re.search(f"^{pattern}$", self._offensive, re.M)
            return found[0] if found else None
        # A number before or after a word is most often just that.
        is_plain = not (key[0].isdigit() or key[-1].isdigit()) and len(key) > _MIN_LETTERS + 1
        known = (
            w for w in words if self._is_offensive(w) or (is_plain and self._count(w) >= _MIN_COUNT)
        )
        return next(known, None)
