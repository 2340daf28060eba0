"""Shortlist the likely words, with what the corpus and the caller's text say of each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, indices_by
from lafz.common.lru_cache import LruCache
from lafz.common.slices import Steps
from lafz.jobs.next_word.completions import SPAN, Completer, Spans
from lafz.jobs.next_word.schema import EVERYDAY_NGRAMS, NextWordConfig
from lafz.kernels import Struct, array_of, constant, field_names, kernel, record, struct
from lafz.runtime.components import Components
from lafz.runtime.networks.language_model import LogProbabilities
from lafz.text.tokens import LINE_START, UNKNOWN, Keys

_FAVOURITES, _FROM_EACH_SOURCE = constant("FAVOURITES"), constant("FROM_EACH_SOURCE")
_SPARE = 4  # so that a list is still full once some words are withheld
_CACHED_STATES = 512
_CANDIDATE, _QUERY = record("Candidate"), record("Query")
_NO_PREFIX, _NO_BEST = np.empty(0, SPAN), (np.empty((0, 0), "f"), np.empty((0, 0), np.int32))
_nominate, _list_words = kernel("nominate"), kernel("list_words")
_describe, _revise = kernel("describe_words"), kernel("revise")


class Query(NamedTuple):
    keys: Keys
    spans: Spans = _NO_PREFIX
    top_k: int = 5


class Candidates(NamedTuple):
    """The candidate words for one text."""

    rows: list[int]  # indices into the lexicon
    probabilities: list[float]  # given the prefix
    listed: int  # of them. Until they are revised, these come first.
    prefix_probability: float


class Shortlists(NamedTuple):
    """The shortlists of a group of queries, with their features."""

    indices: list[int]  # among those
    features: Floats  # for each query, a row for each listed word, then one for all the others
    batch: Struct
    queries: NDArray[np.void]
    words: NDArray[np.void]

    def revise(self, logits: Floats) -> None:
        """Apply a logit for each row of features, and sort each shortlist by the result."""
        _revise(self.batch, logits.reshape(len(self.features)))

    def candidates(self) -> Iterator[Candidates]:
        rows, probabilities = self.words["row"], self.words["probability"]
        facts = (self.queries[name].tolist() for name in ("size", "listed", "prefix_probability"))
        for index, (size, listed, prefix_probability) in enumerate(zip(*facts, strict=True)):
            yield Candidates(
                rows[index, :size].tolist(),
                probabilities[index, :size].tolist(),
                listed,
                prefix_probability,
            )


class Shortlister:
    def __init__(self, components: Components, config: NextWordConfig) -> None:
        self._network, self._vocabulary = components.language_model, components.vocabulary
        self.completer = Completer(self._vocabulary, components.indexes)
        self._states = LruCache[Keys, Floats](_CACHED_STATES)
        ngrams, self._history = components.ngrams, config.history
        # Each is the start of its features' names, a table, and how many tokens it follows.
        self._sources = [("", ngrams.table, length) for length in range(1, ngrams.order)]
        if config.everyday_order:
            table = components.ngram_table(EVERYDAY_NGRAMS)
            self._sources += [("everyday_", table, n) for n in range(config.everyday_order)]
        self.names = field_names("NextWordFeatures") + [
            f"{table}{kind}" + f"_after_{length}" * bool(length)
            for table, _, length in self._sources
            for kind in field_names("SourceFeatures")
        ]
        self._totals = np.array([0.0 if n else table.total() for _, table, n in self._sources])
        self._padding = [UNKNOWN] * max(length for *_, length in self._sources)
        self._struct = struct(
            "Shortlister",
            completer=self.completer.struct,
            ngrams=ngrams.struct,
            sources=array_of("Source", [(table.struct, n) for _, table, n in self._sources]),
            source_count=len(self._sources),
        )

    def __call__(self, queries: Sequence[Query]) -> Steps[list[Shortlists]]:
        size = self._network.context_words
        found = self._states.look_up(
            [(LINE_START, *query.keys[-size:])[-size:] for query in queries]
        )
        computed = (yield from self._network.states(found.missing)) if found.missing else ()
        states = self._states.complete(found, map(np.ndarray.copy, computed))
        return [
            self._listed(
                indices,
                [queries[index] for index in indices],
                np.array([states[index] for index in indices]),
            )
            for indices in indices_by(len(query.spans) > 0 for query in queries).values()
        ]

    def _listed(self, indices: list[int], queries: Sequence[Query], states: Floats) -> Shortlists:
        keys: list[str] = []
        rows, first_span, longest, widest = [], 0, 0, 0
        for before, spans, top_k in queries:
            text = (LINE_START, *before[-self._history :])[-self._history :]
            breadth = _FAVOURITES + _SPARE + 2 * top_k
            keys += self._padding
            rows.append((len(keys), len(text), first_span, len(spans), breadth, 0, 0, 0, 0, 0))
            keys += text
            first_span += len(spans)
            longest, widest = max(longest, len(text)), max(widest, breadth)
        spans = np.frombuffer(b"".join([query.spans.tobytes() for query in queries]), SPAN)
        capacity = longest + _FROM_EACH_SOURCE * len(self._sources) + widest
        records, words = np.array(rows, _QUERY), np.empty((len(rows), capacity), _CANDIDATE)
        batch = struct(
            "Batch",
            shortlister=self._struct,
            queries=records,
            count=len(rows),
            ids=self._vocabulary.ids(keys),
            spans=spans,
            candidates=words,
            capacity=capacity,
        )
        most = words.size + sum(stop - start for _, _, start, stop, _ in spans.tolist())
        owners, ids = np.empty(most, np.intp), np.empty(most, np.int32)
        asked = _nominate(batch, owners, ids)
        if first_span:  # a prefix needs no softmax
            read = LogProbabilities(
                self._network.scores(states, owners[:asked], ids[:asked]), *_NO_BEST
            )
        else:
            read = self._network.read_out(states, owners[:asked], ids[:asked], widest)
        size = _list_words(batch, *read, read.best.shape[1])
        _describe(batch, self._totals, features := np.empty((size, len(self.names)), np.float32))
        return Shortlists(indices, features, batch, records, words)
