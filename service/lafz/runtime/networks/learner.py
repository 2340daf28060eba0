"""A Vocabulary Learner's graph: from a word's characters to its CNNvec."""

from collections.abc import Iterator

import numpy as np

from lafz.common.arrays import Floats
from lafz.common.lru_cache import LruCache
from lafz.runtime.networks.language_model import TopIds
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.text.alphabet import Alphabet, trim_padding
from lafz.text.tokens import UNKNOWN_ID, Keys

_WORDS_PER_RUN = 32
_CACHED_WORDS = 1024


class Learner:
    def __init__(self, graphs: BundleGraphs, name: str, alphabet: Alphabet) -> None:
        self._graph, self._runtime, self._alphabet = graphs.open(name), graphs.runtime, alphabet
        self._recent = LruCache[str, Floats](_CACHED_WORDS).memoize(self._each)

    def __call__(self, keys: Keys, ids: TopIds, precomputed: Floats) -> tuple[Floats, int]:
        """Return the words' CNNvecs, and how many of them were not in `precomputed`, which has
        those of the first top words.
        """
        vectors, size = precomputed.take(ids, 0, mode="clip"), len(precomputed)
        if rare := [
            index for index, top_id in enumerate(ids.tolist()) if not UNKNOWN_ID < top_id < size
        ]:
            vectors[rare] = self._recent([keys[index] for index in rare])
        return vectors, len(rare)

    def compute(self, keys: Keys) -> Floats:
        """Compute CNNvecs.

        Words of similar length run together, so that little time goes on padding.
        """
        order = np.array(list(map(len, keys))).argsort(kind="stable")
        spellings = self._alphabet.encode(keys)[order]
        runs, size = [], self._runtime.run_size(_WORDS_PER_RUN)
        for first in range(0, len(keys), size):
            characters = trim_padding(spellings[first : first + size])
            (vectors,) = self._graph(characters=self._runtime.padded(characters, 2))
            runs.append(vectors[: len(characters)])
        return np.concatenate(runs)[order.argsort()]

    def _each(self, keys: Keys) -> Iterator[Floats]:
        return map(np.ndarray.copy, self.compute(keys))  # a view would keep its whole run alive
