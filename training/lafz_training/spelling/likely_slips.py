"""Find the typos in the dev text, which would teach the rankers that a typo is right."""

from functools import cache

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from lafz.bundles.lexicon import VOUCHED_FOR, Lexicon, Mark

_MAX_SIGHTINGS, _LEAST_OF_ITS_WORD = 2, 60


class LikelySlips:
    def __init__(self, lexicon: Lexicon, shortest: int) -> None:
        """A word under `shortest` letters is too often a name.

        With 0, only known misspellings count.
        """
        self._lexicon, self._shortest = lexicon, shortest
        self._common = lexicon.words.take(np.flatnonzero(lexicon.counts >= _LEAST_OF_ITS_WORD))
        self._is_near_a_common_word = cache(self._is_near)

    def __contains__(self, word: str) -> bool:
        lexicon = self._lexicon
        return lexicon.has(word, Mark.MISSPELT) or (
            0 < self._shortest <= len(word)
            and lexicon.count(word) <= _MAX_SIGHTINGS
            and not lexicon.has(word, VOUCHED_FOR)
            and self._is_near_a_common_word(word)
        )

    def _is_near(self, word: str) -> bool:
        """Whether one inner edit makes it a common word. An edit at an edge may be an affix."""
        near = extract(word, self._common, scorer=OSA.distance, score_cutoff=1)
        return any(other[0] == word[0] and other[-1] == word[-1] for other, *_ in near)
