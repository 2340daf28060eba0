"""The words that a caller lists as right."""

from collections.abc import Mapping

import numpy as np

from lafz.common.arrays import best_first
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder, PhoneticIndex, phonetic_arrays
from lafz.kernels import constant
from lafz.languages.language import SpellingRules
from lafz.runtime.words.vocabulary import struct_of_words
from lafz.text.morphology import Morphology

_MAX_CANDIDATES = constant("MAX_KNOWN")


class KnownWords:
    def __init__(
        self, forms: Mapping[str, str], encoder: PhoneticEncoder, morphology: Morphology
    ) -> None:
        """`forms` maps each key to the spelling in which to suggest it."""
        self.forms, self.keys, self._morphology = forms, list(forms), morphology
        self.struct = struct_of_words(self.keys)
        self._index = PhoneticIndex(phonetic_arrays(self.keys, encoder), encoder) if forms else None

    def covers(self, key: str) -> bool:
        """Whether the key is one of the words, with or without an ending."""
        if not self.forms:
            return False
        return key in self.forms or any(w in self.forms for _, w in self._morphology.lemmas(key))

    def near(self, typed: str) -> list[int]:
        """Return the indices of the few keys that are most like the typed word."""
        if self._index is None:
            return []
        # Most checks list no words, and their command starts sooner without these.
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cdist

        alike = self._index.near(typed)
        distances = cdist(
            [typed], [self.keys[i] for i in alike], scorer=OSA.distance, dtype=np.int32
        )
        return [alike[i] for i in best_first(-distances[0], _MAX_CANDIDATES)]


NO_KNOWN_WORDS = KnownWords({}, PhoneticEncoder({}), Morphology(SpellingRules()))
