"""Join the endings that Roman letters part from their words: bag er, dard e dil, 9tay."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from lafz.languages import romanisation_of
from lafz.runtime.transliteration.spellers import Spellings
from lafz.text.scripts import is_word_in
from lafz.text.tokens import Kind, Token, WordCount

_NUMBER_WITH_AN_ENDING = re.compile(r"[\d.,:/-]++([A-Za-z]++)")
_IZAFAT = "e", "i", "ए"
_RAREST_JOINED = 0.004  # of the word's own count
_JOINED = 0.85, 0.15  # the two words apart are offered too


class Converted(NamedTuple):
    start: int
    end: int
    spellings: Spellings


class Affixes:
    def __init__(
        self, language: str, script: str, count: WordCount, english: Container[str]
    ) -> None:
        self._rules, self._script = romanisation_of(language), script
        self._count, self._english = count, english

    def __call__(
        self, text: str, tokens: Sequence[Token], converted: Sequence[Converted]
    ) -> Iterator[Converted | None]:
        """Yield the words again, with some joined. Yield None for a token that stays."""
        by_start, done = {one.start: one for one in converted}, 0
        for index, token in enumerate(tokens):
            if token.start < done:
                continue
            word = by_start.get(token.start) or self._number_ending(text, token)
            after = tokens[index + 1] if index + 1 < len(tokens) else None
            if after and token.kind is Kind.WORD and (not word or word.end == token.end):
                word = (
                    self._joined(text, token, word, tokens[index + 1 : index + 5], by_start) or word
                )
            done = word.end if word else done
            yield word

    def _number_ending(self, text: str, token: Token) -> Converted | None:
        found = token.kind is Kind.NUMBER and _NUMBER_WITH_AN_ENDING.fullmatch(
            text, token.start, token.end
        )
        if found and (ending := self._rules.number_endings.get(found[1])):
            return Converted(*found.span(1), Spellings([ending]))
        return None

    def _joined(
        self,
        text: str,
        token: Token,
        word: Converted | None,
        after: Sequence[Token],
        by_start: Mapping[int, Converted],
    ) -> Converted | None:
        rules, hyphens = self._rules, after[0].key == "-"
        following = after[hyphens:][:1]
        if (
            not following
            or not (other := by_start.get(following[0].start))
            or text[token.end : other.start] not in (" ", "-")
        ):
            return None
        typed = text[other.start : other.end]
        base = word.spellings.keys[0] if word else token.key
        if word and token.key in rules.beginnings:
            keys = [rules.beginnings[token.key] + key for key in other.spellings.keys]
            return Converted(token.start, other.end, other.spellings._replace(keys=keys))
        if not (typed in rules.endings or (rules.izafat and typed in _IZAFAT)) or not is_word_in(
            base.split()[-1], self._script
        ):
            return None
        if typed in rules.endings:
            return self._with_ending(token, base, other, _ending_for(base, rules.endings[typed]))
        last = after[1 + 2 * hyphens :][:1]
        is_between = (
            last and last[0].start in by_start and text[other.end : last[0].start] == " -"[hyphens]
        )
        if not (
            word and is_between and (hyphens or (typed == "e" and token.key not in self._english))
        ):
            return None
        keys = [key + _ending_for(key, rules.izafat) for key in word.spellings.keys]
        return Converted(token.start, last[0].start, word.spellings._replace(keys=keys))

    def _with_ending(
        self, token: Token, base: str, other: Converted, ending: str
    ) -> Converted | None:
        """Each ending is also a word, so the lexicon must have the join, or lack the first word."""
        count, joined = self._count(base), self._count(base + ending)
        is_loan = token.key in self._english and len(token.key) > 3 and count < 200
        if ending and (not count or is_loan or joined > _RAREST_JOINED * count):
            keys = [base + ending, f"{base} {other.spellings.keys[0]}"]
            return Converted(token.start, other.end, Spellings(keys, _JOINED))
        return None


def _ending_for(word: str, choices: Mapping[str, str]) -> str:
    return next((ending for pattern, ending in choices.items() if re.search(pattern, word)), "")
