"""The words that a caller lists as right."""

from collections.abc import Mapping

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lafz.common.arrays import best_first
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder, PhoneticIndex, phonetic_arrays
from lafz.languages.language import SpellingRules
from lafz.text.morphology import Morphology

_MAX_CANDIDATES = 4


class KnownWords:
    def __init__(
        self, forms: Mapping[str, str], encoder: PhoneticEncoder, morphology: Morphology
    ) -> None:
        """`forms` maps each key to the spelling in which to suggest it."""
        self.forms, self._keys, self._morphology = forms, list(forms), morphology
        self._index = (
            PhoneticIndex(phonetic_arrays(self._keys, encoder), encoder) if forms else None
        )

    def covers(self, key: str) -> bool:
        """Whether the key is one of the words, with or without an ending."""
        if not self.forms:
            return False
        return key in self.forms or any(w in self.forms for _, w in self._morphology.lemmas(key))

    def near(self, typed: str) -> list[str]:
        if self._index is None:
            return []
        keys = [self._keys[index] for index in self._index.near(typed)]
        distances = cdist([typed], keys, scorer=OSA.distance, dtype=np.int32)[0]
        return [keys[i] for i in best_first(-distances, _MAX_CANDIDATES)]


NO_KNOWN_WORDS = KnownWords({}, PhoneticEncoder({}), Morphology(SpellingRules()))
