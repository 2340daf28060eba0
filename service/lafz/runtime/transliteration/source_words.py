"""Read a text as the words to convert."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import regex

from lafz.languages import LANGUAGES, romanisation_of
from lafz.runtime.transliteration.spellers import Capitals, Typed
from lafz.text.letter_stream import roman_key
from lafz.text.scripts import LATIN, is_word_in, scripts_of
from lafz.text.sentences import SENTENCE_ENDS
from lafz.text.tokeniser import Tokeniser, tokeniser_for
from lafz.text.tokens import Kind, Token, WordCount

_BLESSINGS = "\ufdf0-\ufdfd"  # each is one character for a whole phrase, such as ﷺ
_PART = regex.compile(
    rf"\p{{Latin}}[\p{{Latin}}\p{{Inherited}}'\u2019]*|[^\p{{Latin}}{_BLESSINGS}]+"
)
_BLESSING = re.compile(f"[{_BLESSINGS}]")
_ARABIC_HEH, _YEH_WITH_HAMZA = "\u0647", "\u06d3"
_MAY_BE_BREATH = re.compile("(?<=[بپتٹجچدڈڑکگ])ہ")
_MOST_HEHS = 3


class SourceWords:
    def __init__(self, language: str, script: str, tokeniser: Tokeniser, count: WordCount) -> None:
        self._tokeniser, self._count = tokeniser, count
        rules = romanisation_of(language)
        self._units, self._sibling = rules.units, tokeniser_for(rules.sibling)
        self.sibling_script = LANGUAGES[rules.sibling].script if rules.sibling else None
        self._scripts = {LATIN, script, self.sibling_script}

    def tokens(self, text: str) -> Iterator[Token]:
        """A word that changes script midway, as schoolमें does, becomes two."""
        for token in self._tokeniser.scan(text):
            if token.kind is not Kind.WORD or token.key.isascii():
                yield token
                continue
            scripts = scripts_of(token.key)
            if not _BLESSING.search(text, token.start, token.end) and (
                len(scripts) < 2 or not scripts <= self._scripts
            ):
                yield self._as_usual(text, token, scripts)
                continue
            for part in _PART.finditer(text, token.start, token.end, concurrent=False):
                if key := self._tokeniser.normalise(part[0]):
                    yield self._as_usual(text, Token(Kind.WORD, key, *part.span()), scripts_of(key))

    def _as_usual(self, text: str, token: Token, scripts: set[str]) -> Token:
        """An Arabic keyboard has one heh for both of Urdu's, and ۓ is another way to type ئے."""
        if "Arabic" not in scripts and self.sibling_script not in scripts:
            return token
        typed = text[token.start : token.end]
        key = self._sibling.normalise(typed) if self.sibling_script in scripts else token.key
        key = key.replace(_YEH_WITH_HAMZA, "ئے")
        if _ARABIC_HEH in typed and len(pieces := _MAY_BE_BREATH.split(key, _MOST_HEHS)) > 1:
            choices = product("ھہ", repeat=len(pieces) - 1)
            spellings = ("".join(map(str.__add__, pieces, (*hehs, ""))) for hehs in choices)
            key = max(spellings, key=self._count)
        return token._replace(key=key)

    def typed(self, text: str, tokens: Sequence[Token], index: int) -> Typed | None:
        """Return the word, if it is one to convert to the model's script."""
        token, before = tokens[index], tokens[index - 1] if index else None
        if token.kind is not Kind.WORD:
            return None
        if not is_word_in(token.key, LATIN):
            is_sibling = self.sibling_script and is_word_in(token.key, self.sibling_script)
            return Typed(token.key, is_sibling=True) if is_sibling else None
        if token.key in self._units and before and before.kind is Kind.NUMBER:
            return None
        written, is_first = text[token.start : token.end], not before or before.key in SENTENCE_ENDS
        return Typed(roman_key(token.key), Capitals.of(written, is_first))
