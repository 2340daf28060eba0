"""Turn the sequence model's states into the few probabilities that a job needs."""

import math

from lafz.bundles.stand_ins import OutputHead
from lafz.common.arrays import Floats, Ids
from lafz.runtime.networks.language_model import TopIds
from lafz.runtime.networks.word_table import WordTable
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.words.vocabulary import Vocabulary
from lafz.text.tokens import UNKNOWN_ID

# A rarer word is seldom among the likeliest unless the n-grams or the text have nominated it.
_WORDS_SEARCHED = 4096


def open_head(graphs: BundleGraphs, vocabulary: Vocabulary) -> OutputHead:
    if stand_in := graphs.bundle.stand_ins.output_head:
        return stand_in(graphs, vocabulary.word_mask)
    return _TableHead(vocabulary)


class _TableHead:
    """Scores words from the int8 table. It reads only the rows that it needs, always on the CPU."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        assert vocabulary.word_vectors
        (steps, scales, biases), mask = vocabulary.word_vectors, vocabulary.word_mask
        self._table = WordTable(steps, scales, biases, mask)
        # The words that are not searched rise and fall with the unknown one.
        searched, counts = slice(_WORDS_SEARCHED), vocabulary.top_counts
        searched_biases = biases[searched].copy()
        searched_biases[UNKNOWN_ID] += math.log1p(
            counts[_WORDS_SEARCHED:].sum() / (counts[UNKNOWN_ID] + 1)
        )
        self._commonest = WordTable(
            steps[searched], scales[searched], searched_biases, mask[searched]
        )

    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        return self._table.scores(states, owners, ids)

    def read_out(
        self, states: Floats, owners: Ids, ids: TopIds, count: int
    ) -> tuple[Floats, Floats, TopIds]:
        return self._table.read_out(self._commonest, states, owners, ids, count)
