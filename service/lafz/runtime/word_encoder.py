"""The Vocabulary Learner: from a word's characters to its CNNvec."""

from typing import Literal

import numpy as np

from lafz.arrays import Floats
from lafz.bundles.components import LEARNER
from lafz.metrics import CNNVECS
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.indexes import Indexes
from lafz.runtime.vocabulary import Vocabulary
from lafz.text.alphabet import trim_padding
from lafz.text.rows import index_distinct
from lafz.text.tokens import UNKNOWN_ID, Keys

CnnvecSource = Literal["computed", "cache"]

_WORDS_A_RUN = 128  # their activations stay within a core's own cache
_SAMPLE_STRIDE = 101
_AT_HAND, _COMPUTED = CNNVECS.labels("hit"), CNNVECS.labels("miss")


class WordEncoder:
    def __init__(
        self, graphs: BundleGraphs, vocabulary: Vocabulary, cache: CnnvecCache, indexes: Indexes
    ) -> None:
        self._vocabulary, self._learner = vocabulary, graphs.open(LEARNER)
        self._runtime = graphs.runtime
        digest, top_words = graphs.bundle.digest, vocabulary.top_words
        sample = self._compute(top_words[::_SAMPLE_STRIDE])
        cached = cache.read(digest, len(top_words), sample, _SAMPLE_STRIDE)
        self.source: CnnvecSource = "computed" if cached is None else "cache"
        stored = indexes(
            "cnnvecs", lambda: {"top": self._compute(top_words) if cached is None else cached}
        )
        self.top_cnnvecs: Floats = stored["top"]
        cache.keep(digest, self.top_cnnvecs, is_stored=cached is not None)

    def __call__(self, keys: Keys) -> Floats:
        ids = self._vocabulary.top_ids(keys)
        vectors = self.top_cnnvecs[ids]
        if len(rare := np.flatnonzero(ids == UNKNOWN_ID)):
            distinct, places = index_distinct([keys[i] for i in rare.tolist()])
            vectors[rare] = self._compute(distinct)[places]
            _COMPUTED.inc(len(rare))
        _AT_HAND.inc(len(ids) - len(rare))
        return vectors

    def directions(self, keys: Keys) -> Floats:
        """The CNNvecs at unit length, so that a product of two is their cosine."""
        vectors = self(keys)
        directions: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
        return directions

    def _compute(self, keys: Keys) -> Floats:
        """Words of like length run together, so that little time goes on padding."""
        order = np.argsort([len(key) for key in keys], kind="stable")
        spellings = self._vocabulary.alphabet.encode(keys)[order]
        runs, size = [], self._runtime.run_size(_WORDS_A_RUN)
        for first in range(0, len(keys), size):
            characters = trim_padding(spellings[first : first + size])
            (vectors,) = self._learner(characters=self._runtime.padded(characters, 2))
            runs.append(vectors[: len(characters)])
        return np.concatenate(runs)[np.argsort(order)]
