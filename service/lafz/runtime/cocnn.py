"""A bundle's CoCNN or CoCNN+, taking tokens' keys and giving arrays."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import read_top_words
from lafz.bundles.manifest import COORDINATOR, LEARNER
from lafz.metrics import CNNVECS
from lafz.runtime.cache import CnnvecCache
from lafz.runtime.graphs import Floats, Graph, Runtime
from lafz.runtime.nearest import Nearest
from lafz.runtime.readout import Readout
from lafz.text.alphabet import Alphabet, trim_padding
from lafz.text.rows import Keys, encode_rows, index_distinct
from lafz.text.tokens import UNKNOWN_ID

CnnvecSource = Literal["computed", "cache"]

_WORDS_A_RUN = 128  # their activations stay within a core's own cache
_SAMPLE_STRIDE = 101
_AT_HAND, _COMPUTED = CNNVECS.labels("hit"), CNNVECS.labels("miss")


class Cocnn:
    def __init__(self, bundle: Bundle, runtime: Runtime, cache: CnnvecCache) -> None:
        shape = bundle.manifest.network
        assert shape, "the manifest's schema requires it of a CoCNN"
        self._bundle, self._runtime = bundle, runtime
        self.context_words = shape.context_words
        self.alphabet = Alphabet(shape.alphabet, shape.word_width)
        self.top_words, self.top_counts = read_top_words(bundle)
        self._ids = {key: i for i, key in enumerate(self.top_words)}
        self._learner = Graph(bundle.path(LEARNER), runtime)
        self._coordinator = Graph(bundle.path(COORDINATOR), runtime)
        self.read_out = Readout(bundle, runtime, len(self.top_words))

        sample = self._compute_cnnvecs(self.top_words[::_SAMPLE_STRIDE])
        cached = cache.read(bundle.digest, len(self.top_words), sample, _SAMPLE_STRIDE)
        self.cnnvec_source: CnnvecSource = "computed" if cached is None else "cache"
        self.top_cnnvecs = self._compute_cnnvecs(self.top_words) if cached is None else cached
        if cached is None:
            cache.write(bundle.digest, self.top_cnnvecs)

    @property
    def provider(self) -> str:
        return self._coordinator.provider

    def word_ids(self, keys: Keys) -> NDArray[np.int32]:
        return np.array([self._ids.get(key, UNKNOWN_ID) for key in keys], np.int32)

    def cnnvecs(self, keys: Keys) -> Floats:
        ids = self.word_ids(keys)
        vectors = self.top_cnnvecs[ids]
        if len(rare := np.flatnonzero(ids == UNKNOWN_ID)):
            distinct, places = index_distinct([keys[i] for i in rare.tolist()])
            vectors[rare] = self._compute_cnnvecs(distinct)[places]
            _COMPUTED.inc(len(rare))
        _AT_HAND.inc(len(ids) - len(rare))
        return vectors

    def nearest_among(self, ids: NDArray[np.intp]) -> Nearest:
        return Nearest(self._bundle, self._runtime, self.top_cnnvecs, ids)

    def last_states(self, rows: Sequence[Keys], count: int) -> Floats:
        """The states after each row's last `count` tokens. Those before its start mean nothing."""
        gives_last_alone = "count" in self._coordinator.inputs
        distinct, inputs = encode_rows([row[::-1] for row in rows] if gives_last_alone else rows)
        words = inputs["words"][:, ::-1] if gives_last_alone else inputs["words"]
        states = self._coordinator(
            cnnvecs=self.cnnvecs(distinct)[words],
            word_ids=self.word_ids(distinct)[words],
            present=inputs["present"][:, ::-1],
            count=np.array(count, np.int32),
        )
        ends = np.array([states.shape[1] if gives_last_alone else len(row) for row in rows])
        places = np.maximum(ends[:, None] + np.arange(-count, 0), 0)
        return np.take_along_axis(states, places[..., None], 1)

    def _compute_cnnvecs(self, keys: Keys) -> Floats:
        """Words of like length run together, so that little time goes on padding."""
        order = np.argsort([len(key) for key in keys], kind="stable")
        spellings = self.alphabet.encode(keys)[order]
        runs = [
            self._learner(characters=trim_padding(spellings[first : first + _WORDS_A_RUN]))
            for first in range(0, len(keys), _WORDS_A_RUN)
        ]
        return np.concatenate(runs)[np.argsort(order)]
