"""What a model knows of its language's spelling, beside its counts."""

import re
from functools import lru_cache
from typing import NamedTuple

from lafz.bundles.lexicon import ABSENT, VOUCHED_FOR, Lexicon, Mark
from lafz.jobs.spelling.schema import StoredRules
from lafz.jobs.spelling.variants import Variants
from lafz.runtime.storage.indexes import Indexes
from lafz.text.morphology import Morphology

_MIN_SIGHTINGS = 3  # of a lemma that no dictionary has
_CACHED_WORDS = 1024


class Analysis(NamedTuple):
    stem: str  # empty unless the word is a known lemma's stem with an ending
    lemma_count: int
    compound_count: int

    @property
    def is_regular(self) -> bool:
        return bool(self.stem or self.compound_count)


class Rules:
    def __init__(self, stored: StoredRules, lexicon: Lexicon, indexes: Indexes) -> None:
        self._lexicon, self.corrections = lexicon, stored.corrections
        self.stored = stored
        self.morphology = Morphology(stored)
        self.variants = Variants(stored.variants, lexicon, indexes)
        self._patterns = [(re.compile(wrong), right) for wrong, right in stored.patterns.items()]
        groups = map(str.split, stored.confused)
        self.confused = {(a, b) for group in groups for a in group for b in group if a != b}
        self.analyse = lru_cache(_CACHED_WORDS)(self._analyse)

    def is_misspelt(self, key: str) -> bool:
        return key in self.corrections or self._lexicon.has(key, Mark.MISSPELT)

    def correction(self, key: str) -> tuple[str, float] | None:
        """Return the right word and its probability, if the list or a pattern gives one.

        Training has already tried the patterns on the lexicon's words.
        """
        if key in self.corrections or self._lexicon.row(key) != ABSENT:
            return self.corrections.get(key)
        mended = (wrong.sub(remedy, key) for wrong, remedy in self._patterns if wrong.search(key))
        right = next(filter(self._sound_count, mended), None)
        return (
            (right, self.stored.pattern_probability)
            if right and not self.analyse(key).stem
            else None
        )

    def _analyse(self, word: str) -> Analysis:
        if self.is_misspelt(word):
            return Analysis("", 0, 0)
        readings = (
            (self._sound_count(lemma), stem) for stem, lemma in self.morphology.lemmas(word)
        )
        count, stem = max(readings, default=(0, ""))
        compound_count = self.morphology.compound_count(word, self._sound_count)
        return Analysis(stem if count else "", count, compound_count)

    def _sound_count(self, key: str) -> int:
        """Return a word's count, or 0 if the word may itself be a typo."""
        if (row := self._lexicon.words.row(key)) == ABSENT:
            return 0
        count, marks = self._lexicon.counts.item(row), self._lexicon.marks.item(row)
        if marks & Mark.MISSPELT:
            return 0
        if marks & VOUCHED_FOR:
            return max(count, _MIN_SIGHTINGS)
        return count if count >= _MIN_SIGHTINGS else 0
