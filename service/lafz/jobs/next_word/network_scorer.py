"""The network's own chances for the next word."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats, best_first, distinct
from lafz.jobs.next_word.completions import FAVOURITES, Chances, Completer, Completions, Rows
from lafz.recent import Recent
from lafz.runtime.components import Components
from lafz.runtime.language_model import LogChances
from lafz.text.tokens import LINE_START, Keys

_SPARE = 4  # so that a list is still full once some words are withheld
_MOST_SCORED = 512  # for more words, the softmax over all is no slower
_STATES_REMEMBERED = 512
_NO_ROWS = np.empty(0, np.int32)


class Query(NamedTuple):
    keys: Keys
    completions: Completions | None = None  # of the prefix, if there is one
    top_k: int = 5

    @property
    def breadth(self) -> int:
        """How many of the network's best words can reach the answer."""
        return FAVOURITES + _SPARE + 2 * self.top_k


class Candidates(NamedTuple):
    """For one text."""

    rows: Rows  # sorted
    chances: Chances  # given the prefix, or else out of all tokens
    weights: Chances  # of the prefix for each word, which those chances include
    is_listed: NDArray[np.bool_]  # as a nominee, or as one of the likeliest
    prefix_chance: float
    chance_of_others: float


class NetworkScorer:
    def __init__(self, components: Components) -> None:
        self._network, self._vocabulary = components.language_model, components.vocabulary
        self.completer = Completer(self._vocabulary, components.indexes)
        self._states: Recent[Keys, Floats] = Recent(self._last_states, _STATES_REMEMBERED)

    def __call__(
        self, queries: Sequence[Query], nominees: Sequence[Rows] | None = None
    ) -> list[Candidates]:
        """Each text's likeliest words, and its `nominees`, which are sorted and fit its prefix."""
        size, nominees = self._network.context_words, nominees or [_NO_ROWS] * len(queries)
        states = self._states([(LINE_START, *query.keys[-size:])[-size:] for query in queries])
        asked = [
            own if query.completions is None else query.completions.with_rows(own)
            for query, own in zip(queries, nominees, strict=True)
        ]
        read = dict(self._read(queries, states, asked))
        return [
            self._completed(query, query.completions, asked[at], nominees[at], read[at].asked)
            if query.completions
            else self._predicted(query, asked[at], read[at])
            for at, query in enumerate(queries)
        ]

    def _last_states(self, contexts: list[Keys]) -> Iterator[Floats]:
        return map(np.ndarray.copy, self._network.states(contexts, 1)[:, 0])

    def _read(
        self, queries: Sequence[Query], states: Sequence[Floats], asked: Sequence[Rows]
    ) -> Iterator[tuple[int, LogChances]]:
        """A prefix that leaves few words needs no softmax."""
        groups: dict[bool, list[int]] = {}
        for at, query in enumerate(queries):
            is_narrow = bool(query.completions) and len(asked[at]) <= _MOST_SCORED
            groups.setdefault(is_narrow, []).append(at)
        for is_narrow, places in groups.items():
            sizes = [len(asked[at]) for at in places]
            ids = self.completer.top_ids[np.concatenate([asked[at] for at in places])]
            asks = np.array([states[at] for at in places]), np.arange(len(sizes)).repeat(sizes), ids
            if is_narrow:
                none = np.empty((len(sizes), 0), np.int32)
                read = LogChances(self._network.scores(*asks), none.astype(np.float32), none)
            else:
                wanted = (0 if queries[at].completions else queries[at].breadth for at in places)
                read = self._network.read_out(*asks, max(wanted))
            for i, (start, end) in enumerate(pairwise([0, *accumulate(sizes)])):
                yield places[i], LogChances(read.asked[start:end], read.best[i], read.best_ids[i])

    def _predicted(self, query: Query, nominees: Rows, read: LogChances) -> Candidates:
        best = self._vocabulary.rows[read.best_ids[: query.breadth]]
        rows = distinct(np.concatenate([nominees, best]))
        of_best, of_nominees = rows.searchsorted(best), rows.searchsorted(nominees)
        logits, is_listed = np.empty(len(rows)), np.zeros(len(rows), bool)
        logits[of_best], logits[of_nominees] = read.best[: len(best)], read.asked
        is_listed[of_best[:FAVOURITES]] = is_listed[of_nominees] = True
        chances = np.exp(logits) * self.completer.shares[rows]
        return Candidates(rows, chances, np.ones(len(rows)), is_listed, 1, 1 - chances.sum())

    def _completed(
        self, query: Query, completions: Completions, rows: Rows, nominees: Rows, logits: Floats
    ) -> Candidates:
        chances = np.exp(logits, dtype=float) * self.completer.shares[rows]
        weights = completions.weights(rows)
        others = completions.left_out(rows, chances, weights)
        chances *= weights
        total = float(chances.sum()) + others
        is_listed = np.ones(len(rows), bool)
        if len(rows) > FAVOURITES:
            likeliest, is_listed = best_first(chances, query.breadth), ~is_listed
            is_listed[rows.searchsorted(nominees)] = is_listed[likeliest[:FAVOURITES]] = True
            kept = is_listed.copy()
            kept[likeliest] = True
            # Summed, since a difference from 1 would leave a rounding error where nothing is left.
            others += float(chances @ ~kept)
            rows, is_listed = rows[kept], is_listed[kept]
            chances, weights = chances[kept], weights[kept]
        return Candidates(rows, chances / total, weights, is_listed, total, others / total)
