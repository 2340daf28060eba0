"""CoCNN and CoCNN+ as a `LanguageModel`: a word encoder, the Terminal Coordinator and a head."""

from lafz.bundles.components import COORDINATOR, LanguageModelConfig
from lafz.common.arrays import Floats, Ids
from lafz.common.slices import Steps
from lafz.kernels import END_OF_ROW
from lafz.runtime.networks.language_model import LogProbabilities, TopIds
from lafz.runtime.networks.output_head import open_head
from lafz.runtime.networks.windows import lay_out
from lafz.runtime.networks.word_encoder import WordEncoder
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.words.vocabulary import Vocabulary


class Cocnn:
    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary, encoder: WordEncoder) -> None:
        self._config = graphs.bundle.config(LanguageModelConfig)
        self.context_words = self._config.stages.context_words
        self._runtime, self._vocabulary, self._encoder = graphs.runtime, vocabulary, encoder
        self._coordinator, self._head = graphs.open(COORDINATOR), open_head(graphs, vocabulary)

    def states(self, rows: bytes) -> Steps[Floats]:
        distinct, inputs = lay_out(rows, self._config.stages)
        cnnvecs, ids, _ = self._encoder(distinct)
        named = {"cnnvecs": cnnvecs, **self._vocabulary.word_inputs(ids), **inputs}
        yield  # just before the longest run, which leaves the interpreter to other threads
        return self._coordinator(**self._runtime.all_padded(named))[0][: rows.count(END_OF_ROW)]

    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        if self._config.self_normalised:
            return self._head.scores(states, owners, ids)
        return self.read_out(states, owners, ids).asked

    def read_out(
        self, states: Floats, owners: Ids, ids: TopIds, count: int = 0
    ) -> LogProbabilities:
        return LogProbabilities(*self._head.read_out(states, owners, ids, count))
