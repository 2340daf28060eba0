"""A caller's own words."""

from collections.abc import Mapping

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lafz.arrays import best_first
from lafz.jobs.spelling.phonetic import PhoneticEncoder, PhoneticIndex

_MOST_CANDIDATES = 4


class KnownWords:
    def __init__(self, forms: Mapping[str, str], encoder: PhoneticEncoder) -> None:
        """`forms` has each key, and the form in which to give it back."""
        self.forms, self._keys = forms, list(forms)
        self._index = PhoneticIndex(self._keys, encoder) if forms else None

    def near(self, typed: str) -> list[str]:
        if self._index is None:
            return []
        keys = [self._keys[place] for place in np.unique(self._index.near([typed])[1])]
        distances = cdist([typed], keys, scorer=OSA.distance, dtype=np.int32)[0]
        return [keys[i] for i in best_first(-distances, _MOST_CANDIDATES)]


NO_KNOWN_WORDS = KnownWords({}, PhoneticEncoder({}))
