"""Propose the native spellings of Roman words, from the network and the tables, and rank them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats
from lafz.kernels import Struct, array_of, field_names, kernel, listed, packed
from lafz.runtime.networks.ranker import Ranker
from lafz.runtime.transliteration.spellers import MAX_SPELLINGS, Spellings, Typed
from lafz.runtime.transliteration.tables import Tables
from lafz.runtime.words.vocabulary import Vocabulary

FEATURES = field_names("SpellingFeatures")

_LONGEST_ABBREVIATION = 5
_describe, _choose = kernel("describe_spellings"), kernel("choose_spellings")
_words, _proposals, _indices, _numbers = map(
    array_of, ("RomanWord", "Proposal", "int32_t", "double")
)

_Proposal = dict[str, float]  # the fields of the kernel's `Proposal` that are not 0


class Proposed(NamedTuple):
    keys: list[list[str]]  # each word's spellings
    features: Floats  # a row for each of those
    words: Struct


class Proposer:
    def __init__(
        self,
        transducer: Callable[[Sequence[str]], list[dict[str, float]]],
        tables: Tables,
        vocabulary: Vocabulary,
        normalise: Callable[[str], str],
        variants: Iterable[str],
    ) -> None:
        self._variant = re.compile("|".join(variants) or "(?!)")
        self._transducer, self._tables = transducer, tables
        self._vocabulary, self._normalise = vocabulary, normalise

    def __call__(self, words: Sequence[Typed]) -> Proposed:
        keys, proposals, facts = [], list[_Proposal](), []
        for word, written in zip(words, self._transducer([w.key for w in words]), strict=True):
            english, by_sound = self._tables.english.get(word.key, (0.0, []))
            found = self._proposals(word, written, by_sound)
            keys.append(list(found))
            proposals += found.values()
            facts.append((len(found), len(word.key), word.capitals, english))
        features, vocabulary = (
            np.empty((len(proposals), len(FEATURES)), np.float32),
            self._vocabulary,
        )
        given = (records := _words(facts)), len(facts), packed(chain(*keys)), _proposals(proposals)
        _describe(vocabulary.struct, vocabulary.billions, *given, features)
        return Proposed(keys, features, records)

    def _proposals(
        self, word: Typed, written: dict[str, float], by_sound: Sequence[str]
    ) -> dict[str, _Proposal]:
        found: dict[str, _Proposal] = {}
        keys = map(str.strip, self._normalise("\n".join(written)).split("\n"))
        for key, probability in zip(keys, written.values(), strict=False):
            if key:
                found.setdefault(key, {"probability": 0})["probability"] += probability
        for key, count in self._tables.sightings.get(word.key, {}).items():
            found.setdefault(key, {})["sightings"] = count
        for key in self._tables.chat.get(word.key, []):
            found.setdefault(key, {})["in_chat"] = True
        for key in self._spelt_out(word):
            found.setdefault(key, {})["is_spelt_out"] = True
        for rank, key in enumerate(by_sound, 1):
            found.setdefault(key, {}).setdefault("by_sound", 1 / rank)
        for key in self._tables.names.get(word.key, []):
            found.setdefault(key, {})["in_names"] = True
        for key in filter(self._variant.search, found):
            found[key]["is_variant"] = True
        return found or {word.key: {}}

    def _spelt_out(self, word: Typed) -> list[str]:
        names, key = self._tables.letter_names, word.key
        is_short = len(key) <= (_LONGEST_ABBREVIATION if word.is_capitals else 1)
        if not (names and is_short and key.isascii() and key.isalpha()):
            return []
        return [" ".join("".join(names[ord(letter) - ord("a")] for letter in key).split())]


class NativeSpeller:
    def __init__(self, proposer: Proposer, ranker: Ranker) -> None:
        self._proposer, self._ranker = proposer, ranker

    def __call__(self, words: Sequence[Typed]) -> list[Spellings]:
        keys, features, records = self._proposer(words)
        size, fits = MAX_SPELLINGS * len(words), _numbers(len(words))
        best, probabilities, found = _indices(size), _numbers(size), []
        _choose(records, len(words), features, self._ranker(features), best, probabilities, fits)
        for first, own, fit in zip(range(0, size, MAX_SPELLINGS), keys, fits, strict=True):
            count = min(len(own), MAX_SPELLINGS)
            chosen = list(map(own.__getitem__, listed(best + first, count)))
            found.append(Spellings(chosen, listed(probabilities + first, count), fit))
        return found
