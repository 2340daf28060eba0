"""Give the CNNvec of any word. Those of the top words are computed once, at the start."""

from typing import Literal

from lafz.bundles.components import LEARNER
from lafz.runtime.networks.learner import Encoded, Learner
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.storage.cnnvec_cache import CnnvecCache
from lafz.runtime.words.int8_rows import Int8Rows
from lafz.runtime.words.vocabulary import Vocabulary

CnnvecSource = Literal["computed", "cache"]

_SAMPLE_SIZE = 200


class WordEncoder:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, cache: CnnvecCache) -> None:
        self._learner, self._cache = Learner(graphs, LEARNER, vocabulary), cache
        digest, top_words = graphs.bundle.digest, vocabulary.top_words
        stride = len(top_words) // _SAMPLE_SIZE + 1
        cached = cache.read(
            digest, len(top_words), lambda: self._learner.table(list(top_words)[::stride]), stride
        )
        self.source: CnnvecSource = "computed" if cached is None else "cache"
        stored = graphs.indexes(
            "cnnvecs",
            lambda: (cached or self._learner.table(list(top_words))).arrays(),
        )
        self.top_cnnvecs = Int8Rows(**stored)
        cache.keep(digest, self.top_cnnvecs, is_stored=cached is not None)

    def __call__(self, keys: bytes) -> Encoded:
        """Encode packed keys."""
        encoded = self._learner(keys, self.top_cnnvecs)
        self._cache.count_lookups(len(encoded.ids) - encoded.missed, encoded.missed)
        return encoded
