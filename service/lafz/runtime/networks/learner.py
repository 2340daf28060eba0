"""A Vocabulary Learner's graph: from a word's characters to its CNNvec."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.lru_cache import LruCache
from lafz.common.slices import runs_of
from lafz.kernels import array_of, count_keys, kernel, listed, unpacked
from lafz.runtime.networks.language_model import TopIds
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.words.int8_rows import Int8Rows
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokens import Keys

_WORDS_PER_RUN = 32
_CACHED_WORDS = 512
_look_up, _indices = kernel("look_up_cnnvecs"), array_of("int32_t")


class Encoded(NamedTuple):
    cnnvecs: Floats
    ids: TopIds
    missed: int  # how many of the CNNvecs were not stored


class Learner:
    def __init__(self, graphs: BundleGraphs, name: str, vocabulary: Vocabulary) -> None:
        self._graph, self._runtime, self._vocabulary = graphs.open(name), graphs.runtime, vocabulary
        self._is_fine = graphs.bundle.stand_ins.needs_fine_cnnvecs
        self._recent = LruCache[str, Floats](_CACHED_WORDS).memoize(self._each)

    def __call__(self, keys: bytes, stored: Int8Rows) -> Encoded:
        """Encode packed keys. `stored` has the CNNvecs of the first top words."""
        missing = _indices(count := count_keys(keys))
        cnnvecs, ids = np.empty((count, stored.width), np.float32), np.empty(count, np.int32)
        top_words = self._vocabulary.top_struct
        if missed := _look_up(top_words, stored.struct, keys, count, ids, cnnvecs, missing):
            indices, words = listed(missing, missed), unpacked(keys)
            computed = self._recent([words[index] for index in indices])
            for index, cnnvec in zip(indices, computed, strict=True):
                cnnvecs[index] = cnnvec
        return Encoded(cnnvecs, ids, missed)

    def compute(self, keys: Keys) -> Floats:
        return np.array(list(self._each(keys)))

    def table(self, keys: Keys) -> Int8Rows:
        return Int8Rows.of(self.compute(keys), self._is_fine)

    def _each(self, keys: Keys) -> Iterator[Floats]:
        """Words of similar length run together, so that little time goes on padding."""
        found: dict[str, Floats] = {}
        for run in runs_of(sorted(keys, key=len), self._runtime.run_size(_WORDS_PER_RUN)):
            characters = self._vocabulary.alphabet.encode(run, is_trimmed=True)
            (vectors,) = self._graph(characters=self._runtime.padded(characters, 2))
            found.update(zip(run, vectors, strict=False))
        return (found[key].copy() for key in keys)  # a view would keep its whole run alive
