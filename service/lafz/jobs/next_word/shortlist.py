"""Shortlist the likely words, with what the corpus and the caller's text say of each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lafz.common.arrays import Floats, indices_by
from lafz.common.lru_cache import LruCache
from lafz.common.slices import Steps
from lafz.jobs.next_word.completions import Completer, Spans
from lafz.jobs.next_word.schema import EVERYDAY_NGRAMS, NextWordConfig
from lafz.kernels import (
    END_OF_ROW,
    NULL,
    Struct,
    array_of,
    constant,
    field_names,
    kernel,
    packed,
    struct,
)
from lafz.runtime.components import Components
from lafz.text.tokens import LINE_START, UNKNOWN, Keys

_FAVOURITES, _FROM_EACH_SOURCE = constant("FAVOURITES"), constant("FROM_EACH_SOURCE")
_SPARE = 4  # so that a list is still full once some words are withheld
_CACHED_STATES = 512
_nominate, _list_words, _revise = map(kernel, ("nominate", "list_words", "revise"))
_batches, _queries, _candidates, _ids = map(array_of, ("Batch", "Query", "Candidate", "int64_t"))


class Query(NamedTuple):
    keys: Keys
    spans: Spans = Spans()
    top_k: int = 5


class Candidates(NamedTuple):
    """The candidate words for one text. Until they are revised, the listed ones come first."""

    query: Struct
    first: int
    held: tuple[Struct, Struct]  # the words of its whole batch, and the queries

    def words(self) -> Iterator[tuple[int, float]]:
        """Yield each one's row in the lexicon, and its probability given the prefix."""
        for word in self.held[0][self.first : self.first + self.query.size]:
            yield word.row, word.probability

    @property
    def rows(self) -> list[int]:
        return [row for row, _ in self.words()]


class Shortlists(NamedTuple):
    """The shortlists of a group of queries, with their features."""

    indices: list[int]  # among those
    features: Floats  # for each query, a row for each listed word, then one for all the others
    batch: Struct
    candidates: list[Candidates]

    def revise(self, logits: Floats) -> None:
        """Apply a logit for each row of features, and sort each shortlist by the result."""
        _revise(self.batch, logits.reshape(len(self.features)))


class Shortlister:
    def __init__(self, components: Components, config: NextWordConfig) -> None:
        self._network = components.language_model
        self.completer = Completer(components.vocabulary, components.indexes)
        self._states = LruCache[bytes, bytes](_CACHED_STATES)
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
        count_all = kernel("count_unigrams")
        totals = np.array([0.0 if n else count_all(table) for _, table, n in self._sources])
        self._padding = [UNKNOWN] * max(length for *_, length in self._sources)
        self._struct = struct(
            "Shortlister",
            completer=self.completer.struct,
            ngrams=ngrams.struct,
            sources=array_of("Source")([(table, n) for _, table, n in self._sources]),
            totals=totals,
            source_count=len(self._sources),
        )

    def __call__(self, queries: Sequence[Query]) -> Steps[list[Shortlists]]:
        size = self._network.context_words
        found = self._states.look_up(
            [packed((LINE_START, *query.keys[-size:])[-size:]) + END_OF_ROW for query in queries]
        )
        computed = (
            (yield from self._network.states(b"".join(found.missing))) if found.missing else ()
        )
        states = self._states.complete(found, map(np.ndarray.tobytes, computed))
        groups = indices_by([query.spans.size > 0 for query in queries]).values()
        return [self._listed(indices, queries, states) for indices in groups]

    def _listed(
        self, indices: list[int], queries: Sequence[Query], all_states: list[bytes]
    ) -> Shortlists:
        keys: list[str] = []
        fields, states, top_words, longest, widest = [], b"", 0, 0, 0
        for index in indices:
            before, spans, top_k = queries[index]
            text = (LINE_START, *before[-self._history :])[-self._history :]
            breadth = _FAVOURITES + _SPARE + 2 * top_k
            keys += self._padding
            fields.append((len(keys), len(text), *spans, breadth))
            keys += text
            states += all_states[index]
            top_words += spans.top_words
            longest, widest = max(longest, len(text)), max(widest, breadth)
        count, capacity = len(fields), longest + _FROM_EACH_SOURCE * len(self._sources) + widest
        words, records, ids = _candidates(count * capacity), _queries(fields), _ids(len(keys))
        batch = _batches([(self._struct, records, count, ids, words, capacity)])

        most = count * capacity + top_words
        owners, asked = np.empty(most, np.intp), np.empty(most, np.int32)
        size = _nominate(batch, packed(keys), owners, asked)
        questions = (
            np.frombuffer(states, np.float32).reshape(count, -1),
            owners[:size],
            asked[:size],
        )
        features = np.empty((count * (capacity + 1), len(self.names)), np.float32)
        if spans.size:  # a prefix needs no softmax
            size = _list_words(batch, self._network.scores(*questions), NULL, NULL, 0, features)
        else:
            read = self._network.read_out(*questions, widest)
            size = _list_words(batch, *read, read.best.shape[1], features)
        found = [Candidates(records[i], i * capacity, (words, records)) for i in range(count)]
        return Shortlists(indices, features[:size], batch, found)
