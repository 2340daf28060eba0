"""A language's endings and compounds."""

import re
from collections.abc import Iterator

from lafz.languages.language import SpellingRules
from lafz.text.tokens import WordCount

_SHORTEST_STEM = 2
_LONGEST_ENDING = 12
_SHORTEST_PART = 3  # the fewest letters that each part of a compound has
_MIN_SHARE_MARKED = 0.02  # of a noun's count; below it, the marked form is another word


class Morphology:
    def __init__(self, rules: SpellingRules) -> None:
        self._classes = [
            (re.compile(inflection.endings), inflection.lemma_endings)
            for inflection in rules.inflections
        ]
        self._markers, self._tails = rules.noun_markers, frozenset(rules.compound_tails)

    def lemmas(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield each way to read the word as a stem with an ending: the stem, and its lemma."""
        for position in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word)):
            for endings, lemma_endings in self._classes:
                if endings.fullmatch(word, position):
                    yield from (
                        (word[:position], word[:position] + ending) for ending in lemma_endings
                    )

    def inflects(self, stem: str, word: str) -> bool:
        """Whether the word is the stem, with or without an ending."""
        return word.startswith(stem) and (
            word == stem or any(endings.fullmatch(word, len(stem)) for endings, _ in self._classes)
        )

    def compound_count(self, word: str, count: WordCount) -> int:
        """Return the count of a compound's rarer part. The compound may have an ending."""
        best = 0
        for position in range(_SHORTEST_PART, len(word) - 1) if self._markers else ():
            if first := count(head := word[:position]):
                lemmas = [word[position:], *(lemma for _, lemma in self.lemmas(word[position:]))]
                if not self._tails.isdisjoint(lemmas):
                    best = max(best, first)
                elif self._noun_count(head, count):
                    best = max(best, min(first, max(self._noun_count(w, count) for w in lemmas)))
        return best

    def _noun_count(self, word: str, count: WordCount) -> int:
        if len(word) < _SHORTEST_PART or not (word_count := count(word)):
            return 0
        marked = max(count(word + marker) for marker in self._markers)
        return word_count if marked >= _MIN_SHARE_MARKED * word_count else 0
