"""Accepted spellings of one word, such as जाऊँगा and जाऊंगा, and which of them a text prefers."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from lafz.bundles.lexicon import Lexicon, Mark
from lafz.runtime.storage.indexes import Indexes
from lafz.text.tokens import Keys

_MIN_SIGHTINGS = 20  # of a marked word, for its plain form to show a style

Style = Sequence[int]  # for each rule: 1 if a text prefers the marked form, -1 the plain, or 0


class Variants:
    def __init__(self, rules: Mapping[str, str], lexicon: Lexicon, indexes: Indexes) -> None:
        """`rules` turn a marked form into the plain one."""
        self._rules = [(re.compile(marked, re.M), plain) for marked, plain in rules.items()]
        spellings, plain_words = indexes.json("variants", lambda: self._common_words(lexicon))
        self._spellings: dict[str, list[str]] = spellings
        self._plain_words: list[set[str]] = list(map(set, plain_words))

    def _common_words(self, lexicon: Lexicon) -> tuple[dict[str, list[str]], list[list[str]]]:
        """Return the spellings of each plain form, and the plain forms that each rule makes."""
        is_common = (lexicon.counts >= _MIN_SIGHTINGS) & ~lexicon.marked(Mark.MISSPELT)
        common = lexicon.words.take(np.flatnonzero(is_common)) if self._rules else []
        spellings: dict[str, list[str]] = {}
        for word, plain in zip(common, self.plain(common), strict=False):
            spellings.setdefault(plain, []).append(word)
        return {plain: forms for plain, forms in spellings.items() if forms != [plain]}, [
            [marked.sub(plain, word) for word in filter(marked.search, common)]
            for marked, plain in self._rules
        ]

    def plain(self, keys: Keys) -> list[str]:
        """Reduce each key to a form that all its accepted spellings share."""
        lines = "\n".join(keys)
        for marked, plain in self._rules:
            lines = marked.sub(plain, lines)
        return lines.split("\n")

    def of(self, key: str) -> list[str]:
        """Return the word's other common spellings."""
        return [word for word in self._spellings.get(self.plain([key])[0], ()) if word != key]

    def style(self, keys: Keys) -> Style:
        distinct = set(keys)
        lines = "\n".join(distinct)
        return [
            int(np.sign(len(marked.findall(lines)) - len(distinct & plain_words)))
            for (marked, _), plain_words in zip(self._rules, self._plain_words, strict=True)
        ]

    def fit(self, key: str, style: Style, typed: str) -> int:
        """Score how well a spelling suits the text's style.

        A mark in the typed word itself wins.
        """
        return sum(
            1 if marked.search(typed) else leaning
            for (marked, _), leaning in zip(self._rules, style, strict=True)
            if marked.search(key)
        )
