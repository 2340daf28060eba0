"""CoCNN and CoCNN+ as a `LanguageModel`: a word encoder, the Terminal Coordinator and a head."""

from collections.abc import Sequence

from lafz.bundles.components import COORDINATOR, LanguageModelConfig
from lafz.common.arrays import Floats, Ids
from lafz.common.slices import Steps
from lafz.runtime.networks.language_model import LogProbabilities, TopIds
from lafz.runtime.networks.output_head import open_head
from lafz.runtime.networks.windows import ending_each
from lafz.runtime.networks.word_encoder import WordEncoder
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokens import Keys


class Cocnn:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, encoder: WordEncoder) -> None:
        self._config = graphs.bundle.config(LanguageModelConfig)
        self.context_words = self._config.stages.context_words
        self._runtime, self._vocabulary, self._encoder = graphs.runtime, vocabulary, encoder
        self._coordinator, self._head = graphs.open(COORDINATOR), open_head(graphs, vocabulary)

    def states(self, rows: Sequence[Keys]) -> Steps[Floats]:
        distinct, inputs = ending_each(rows, self._config.stages)
        ids = self._vocabulary.top_ids(distinct)
        named = {
            "cnnvecs": self._encoder(distinct, ids),
            **self._vocabulary.word_inputs(ids),
            **inputs,
        }
        yield  # just before the longest run, which leaves the interpreter to other threads
        return self._coordinator(**self._runtime.all_padded(named))[0][: len(rows)]

    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        if self._config.self_normalised:
            return self._head.scores(states, owners, ids)
        return self.read_out(states, owners, ids).asked

    def read_out(
        self, states: Floats, owners: Ids, ids: TopIds, count: int = 0
    ) -> LogProbabilities:
        return LogProbabilities(*self._head.read_out(states, owners, ids, count))
