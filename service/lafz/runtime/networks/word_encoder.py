"""Give the CNNvec of any word. Those of the top words are computed once, at the start."""

from typing import Literal

import numpy as np

from lafz.bundles.components import LEARNER
from lafz.common.arrays import Floats
from lafz.common.metrics import CNNVECS
from lafz.runtime.networks.language_model import TopIds
from lafz.runtime.networks.learner import Learner
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.storage.cnnvec_cache import CnnvecCache
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokens import Keys

CnnvecSource = Literal["computed", "cache"]

_SAMPLE_STRIDE = 101
_PRECOMPUTED, _COMPUTED = CNNVECS.labels("hit"), CNNVECS.labels("miss")


class WordEncoder:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, cache: CnnvecCache) -> None:
        self._vocabulary, self._learner = vocabulary, Learner(graphs, LEARNER, vocabulary.alphabet)
        digest, top_words = graphs.bundle.digest, list(vocabulary.top_words)
        sample = self._learner.compute(top_words[::_SAMPLE_STRIDE])
        cached = cache.read(digest, len(top_words), sample, _SAMPLE_STRIDE)
        self.source: CnnvecSource = "computed" if cached is None else "cache"
        stored = graphs.indexes(
            "cnnvecs",
            lambda: {"top": self._learner.compute(top_words) if cached is None else cached},
        )
        self.top_cnnvecs: Floats = stored["top"]
        cache.keep(digest, self.top_cnnvecs, is_stored=cached is not None)

    def __call__(self, keys: Keys, ids: TopIds) -> Floats:
        vectors, rare = self._learner(keys, ids, self.top_cnnvecs)
        if rare:
            _COMPUTED.inc(rare)
        _PRECOMPUTED.inc(len(ids) - rare)
        return vectors

    def directions(self, keys: Keys) -> Floats:
        """Return the CNNvecs at unit length, so that the dot product of two is their cosine."""
        vectors = self(keys, self._vocabulary.top_ids(keys))
        directions: Floats = vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None]
        return directions
