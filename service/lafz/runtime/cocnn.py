"""CoCNN and CoCNN+ as a `LanguageModel`: a word encoder, the Terminal Coordinator and a head."""

from collections.abc import Sequence

import numpy as np

from lafz.arrays import Floats
from lafz.bundles.components import COORDINATOR, WORD_SCORES, LanguageModelConfig
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.language_model import Indexes, LogChances
from lafz.runtime.output_head import OutputHead
from lafz.runtime.vocabulary import Vocabulary
from lafz.runtime.word_encoder import WordEncoder
from lafz.text.rows import index_distinct
from lafz.text.tokens import Keys


class Cocnn:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, encoder: WordEncoder) -> None:
        config = graphs.bundle.config(LanguageModelConfig)
        self.context_words = config.context_words
        self._scorer = graphs.open(WORD_SCORES) if config.self_normalised else None
        self._vocabulary, self._encoder, self._padded = vocabulary, encoder, graphs.runtime.padded
        self._coordinator, self._head = graphs.open(COORDINATOR), OutputHead(graphs, vocabulary)

    def states(self, rows: Sequence[Keys], count: int) -> Floats:
        """The graph gives a state for each full context, so rows are padded on the left."""
        width = self.context_words + count - 1
        rows = [row[-width:] for row in rows]
        distinct, places = index_distinct([key for row in rows for key in row])
        present = np.arange(width, 0, -1) <= np.array([len(row) for row in rows])[:, None]
        words = np.zeros(present.shape, np.int32)
        words[present] = places
        words, present = self._padded(words), self._padded(present)
        return self._coordinator(
            cnnvecs=self._encoder(distinct)[words],
            word_ids=self._vocabulary.top_ids(distinct)[words],
            present=present.astype(np.float32),
        )[0][: len(rows)]

    def scores(self, states: Floats, owners: Indexes, ids: Indexes) -> Floats:
        if self._scorer is None:
            return self._head(states, owners, ids).asked
        padded_ids = self._padded(ids.astype(np.int64))
        return self._scorer(states=self._padded(states[owners]), ids=padded_ids)[0][: len(ids)]

    def read_out(self, states: Floats, owners: Indexes, ids: Indexes, count: int = 0) -> LogChances:
        return self._head(states, owners, ids, count)
