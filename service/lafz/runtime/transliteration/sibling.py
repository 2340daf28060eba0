"""Spell a Hindi word in Urdu, or an Urdu word in Hindi. The two are one spoken language.

Urdu has several letters for one sound, and leaves out short vowels. So rules give each word a key
of what both scripts show, and the lexicon's words with that key are its spellings.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from lafz.bundles.lexicon import Mark
from lafz.common.arrays import best_first
from lafz.languages import romanisation_of
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.transliteration.spellers import Spellings, Typed
from lafz.runtime.transliteration.tables import Tables
from lafz.runtime.words.vocabulary import Vocabulary

_URDU = "ur"
_WORDS_INDEXED = 80_000
_FREQUENCY_POWER, _COST_OF_AN_EDIT = 0.7, 1.5
_BY_RULE = 0.02  # the weight of the spelling that the rules give, where a word seen once has 1
_AS_SIGHTINGS = 0.7  # how many sightings of a pair all of the lexicon's evidence is worth
_AIN = "ع"

_Rules = Sequence[tuple[re.Pattern[str], str]]


def _compiled(rules: Mapping[str, str]) -> _Rules:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules.items()]


def _rewritten(rules: _Rules, word: str) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word


class SiblingSpeller:
    def __init__(
        self, language: str, vocabulary: Vocabulary, tables: Tables, indexes: Indexes
    ) -> None:
        own, urdu = romanisation_of(language), romanisation_of(_URDU)
        self._vocabulary, self._seen, self._is_to_urdu = (
            vocabulary,
            tables.from_sibling,
            language == _URDU,
        )
        self._by_rule = partial(_rewritten, _compiled(own.from_sibling))
        self._in_urdu = partial(_rewritten, _compiled(urdu.from_sibling))
        self._sound_key = partial(_rewritten, _compiled(urdu.sound_key))
        self._splits = list(map(re.compile, own.sibling_splits))
        self._by_key = indexes.table("words-by-sound", self._index)

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        return [self._spell(word.key) for word in words]

    def _spell(self, key: str) -> Spellings:
        weights, seen = self._from_lexicon(key), self._seen.get(key, {})
        parts = next(filter(None, (split.fullmatch(key) for split in self._splits)), None)
        if parts and not seen and (not weights or parts[2][0] != "क" or len(parts[1]) < 5):
            first, last = (self._spell(part) for part in parts.groups())
            if self._vocabulary.count(first.keys[0]) > max(
                map(self._vocabulary.count, weights), default=0
            ):
                return first._replace(keys=[f"{one} {last.keys[0]}" for one in first.keys])
        weights.setdefault(self._by_rule(key) or key, _BY_RULE)
        scale, keys = _AS_SIGHTINGS / sum(weights.values()), list(dict.fromkeys([*seen, *weights]))
        return Spellings.best_of(keys, [seen.get(k, 0) + scale * weights.get(k, 0) for k in keys])

    def _from_lexicon(self, key: str) -> dict[str, float]:
        typed = self._in_urdu(key) if self._is_to_urdu else key
        lexicon, weights = self._vocabulary.lexicon, {}
        for word in (word for one in self._keys(typed) for word in self._by_key.get(one, [])):
            edits = Levenshtein.distance(typed, word if self._is_to_urdu else self._in_urdu(word))
            frequency = self._vocabulary.frequency(lexicon.row(word))
            weights[word] = frequency**_FREQUENCY_POWER * math.exp(-_COST_OF_AN_EDIT * edits)
        return weights

    def _keys(self, urdu: str) -> list[str]:
        """An ain may be a long vowel or none, and a last heh may be a vowel or an h."""
        forms = urdu, urdu.replace(_AIN, ""), urdu.replace(_AIN, "ی"), urdu.replace("ہ", "ح")
        return list(dict.fromkeys(map(self._sound_key, dict.fromkeys(forms))))

    def _index(self) -> dict[str, list[str]]:
        lexicon = self._vocabulary.lexicon
        frequencies = np.array(list(map(self._vocabulary.frequency, range(len(lexicon.words)))))
        by_key: dict[str, list[str]] = {}
        for word in lexicon.words.take(
            best_first(frequencies * ~lexicon.marked(Mark.MISSPELT)[:-1], _WORDS_INDEXED)
        ):
            for key in self._keys(word if self._is_to_urdu else self._in_urdu(word)):
                by_key.setdefault(key, []).append(word)
        return by_key
