"""From states to the few chances that a job needs."""

import math
from typing import Protocol

import numpy as np

from lafz.arrays import Floats, Ids
from lafz.bundles.components import READOUT
from lafz.bundles.word_vectors import WordVectors
from lafz.runtime.bundle_graphs import BundleGraphs
from lafz.runtime.language_model import LogChances, TopIds
from lafz.runtime.vocabulary import Vocabulary
from lafz.runtime.word_table import WordTable
from lafz.text.tokens import UNKNOWN_ID

_STATES_A_RUN = 32  # each takes a row of scores as long as the top list
# A rarer word is seldom among the likeliest unless the n-grams or the text have nominated it.
_WORDS_SEARCHED = 4096


class OutputHead(Protocol):
    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        """Logits, which may lack the normaliser."""

    def read_out(self, states: Floats, owners: Ids, ids: TopIds, count: int) -> LogChances: ...


def open_head(graphs: BundleGraphs, vocabulary: Vocabulary) -> OutputHead:
    vectors = vocabulary.word_vectors
    return _TableHead(vectors, vocabulary) if vectors else _GraphHead(graphs, vocabulary)


class _TableHead:
    """It reads only the rows that it needs, and does so on the CPU even where there is a GPU."""

    def __init__(self, vectors: WordVectors, vocabulary: Vocabulary) -> None:
        (steps, scales, biases), mask = vectors, vocabulary.word_mask
        self.scores = WordTable(steps, scales, biases, mask).scores
        # The words that are not searched rise and fall with the unknown one.
        searched, counts = slice(_WORDS_SEARCHED), vocabulary.top_counts
        own = biases[searched].copy()
        own[UNKNOWN_ID] += math.log1p(counts[_WORDS_SEARCHED:].sum() / (counts[UNKNOWN_ID] + 1))
        self._commonest = WordTable(steps[searched], scales[searched], own, mask[searched])

    def read_out(self, states: Floats, owners: Ids, ids: TopIds, count: int) -> LogChances:
        best, best_ids = self._commonest.best(states, count, log_sums := np.empty(len(states), "f"))
        scores = self.scores(states, owners, ids)
        (beyond,) = (ids >= _WORDS_SEARCHED).nonzero()
        np.logaddexp.at(log_sums, owners[beyond], scores[beyond])
        return LogChances(scores - log_sums[owners], best - log_sums[:, None], best_ids)


class _GraphHead:
    """No whole softmax leaves the device."""

    def __init__(self, graphs: BundleGraphs, vocabulary: Vocabulary) -> None:
        self._graph = graphs.open(READOUT, mask=vocabulary.word_mask)
        self._vocabulary, self._runtime = vocabulary, graphs.runtime

    def scores(self, states: Floats, owners: Ids, ids: TopIds) -> Floats:
        return self.read_out(states, owners, ids, 0).asked

    def read_out(self, states: Floats, owners: Ids, ids: TopIds, count: int) -> LogChances:
        runs, size = [], self._runtime.run_size(_STATES_A_RUN)
        for first in range(0, len(states), size):
            own = slice(*owners.searchsorted([first, first + size]))
            places = (owners[own] - first) * self._vocabulary.top_size + ids[own]
            runs.append(self._run(states[first : first + size], places, count))
        return LogChances(*map(np.concatenate, zip(*runs, strict=True)))

    def _run(self, states: Floats, places: Ids, count: int) -> LogChances:
        runtime = self._runtime
        wanted = min(runtime.padded_size(count), self._vocabulary.top_word_count)
        asked, best, best_ids = self._graph(
            states=runtime.padded(states),
            places=runtime.padded(places),
            count=np.array([wanted], np.int64),
        )
        kept = slice(len(states)), slice(count)
        return LogChances(asked[: len(places)], best[kept].copy(), best_ids[kept].astype(np.int32))
