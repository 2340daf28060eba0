"""The network's own chances for the next word, for many texts at once.

A word for a text is one number, a pair: the text's place in the batch, then the lexicon's row.
So sorted pairs keep each text's words together, and one array step serves the whole batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import best_first, distinct
from lafz.bundles.lexicon import ABSENT
from lafz.jobs.next_word.completions import Chances, Completer, Completions, Rows
from lafz.runtime.components import Components
from lafz.text.tokens import LINE_START, UNKNOWN_ID, Keys

Pairs = NDArray[np.int64]

FAVOURITES = 20

_ROW_BITS = 32
_SPARE = 4  # so that a list is still full once some words are withheld


def paired(owners: Rows | int, rows: Rows) -> Pairs:
    return np.asarray(np.left_shift(owners, _ROW_BITS, dtype=np.int64) + rows)


class Query(NamedTuple):
    keys: Keys
    completions: Completions | None = None  # of the prefix, if there is one
    top_k: int = 5

    @property
    def breadth(self) -> int:
        """How many of the network's best words can reach the answer."""
        return FAVOURITES + _SPARE + 2 * self.top_k

    def admits(self, rows: Rows) -> NDArray[np.bool_]:
        return self.completions.weights(rows) > 0 if self.completions else rows != ABSENT


@dataclass(frozen=True)
class Candidates:
    pairs: Pairs  # sorted
    chances: Chances  # given the prefix, or else out of all tokens
    weights: Chances  # of the prefix for each word, which those chances include
    favourites: Pairs  # each text's likeliest
    # One for each text:
    prefix_chances: Chances
    chances_of_others: Chances

    @cached_property
    def owners(self) -> Rows:
        return np.asarray(self.pairs >> _ROW_BITS)

    @cached_property
    def rows(self) -> Rows:
        return np.asarray(self.pairs & 2**_ROW_BITS - 1)

    def totals(self, values: Chances) -> Chances:
        """Each text's sum of `values`, of which each pair has one."""
        return np.bincount(self.owners, values, len(self.prefix_chances)).astype(float)


class NetworkScorer:
    def __init__(self, components: Components) -> None:
        self._network, self._vocabulary = components.language_model, components.vocabulary
        self.completer = Completer(self._vocabulary, components.indexes)

    def __call__(self, queries: Sequence[Query], nominees: Pairs | None = None) -> Candidates:
        """Each text's likeliest words, and the `nominees`, which their texts must admit."""
        network, vocabulary = self._network, self._vocabulary
        nominees = np.empty(0, np.int64) if nominees is None else nominees
        prefixed = [
            (at, query.completions) for at, query in enumerate(queries) if query.completions
        ]
        asked = distinct(np.concatenate([nominees, *(paired(at, c.rows) for at, c in prefixed)]))
        owners, rows = np.divmod(asked, 2**_ROW_BITS)
        ids = vocabulary.of_rows[rows]
        size = network.context_words
        contexts = [[LINE_START, *query.keys[-size:]][-size:] for query in queries]
        breadths = np.array([0 if query.completions else query.breadth for query in queries])
        read = network.read_out(
            network.states(contexts, 1)[:, 0],
            owners,
            np.where(ids < vocabulary.top_size, ids, UNKNOWN_ID),
            breadths.max(),
        )
        chances = np.exp(read.asked, dtype=float) * self.completer.shares[rows]

        ranks = np.arange(read.best.shape[1])
        best = paired(np.arange(len(queries))[:, None], vocabulary.rows[read.best_ids])
        wanted = ranks < breadths[:, None]
        favourites = [best[wanted & (ranks < FAVOURITES)]]
        kept, prefix_chances = np.ones(len(asked), bool), np.ones(len(queries))
        is_nominee = np.zeros(len(asked), bool)
        is_nominee[asked.searchsorted(nominees)] = True
        others, weights = np.zeros(len(queries)), np.ones(len(asked))
        for at, completions in prefixed:
            own = slice(*owners.searchsorted([at, at + 1]))
            weights[own] = completions.weights(rows[own])
            left_out = completions.left_out(rows[own], chances[own], weights[own])
            chances[own] *= weights[own]
            prefix_chances[at] = total = chances[own].sum() + left_out
            chances[own] /= total
            likeliest = own.start + best_first(chances[own], queries[at].breadth)
            favourites.append(asked[likeliest[:FAVOURITES]])
            kept[own], kept[likeliest] = is_nominee[own], True
            # Summed, since a difference from 1 would leave a rounding error where nothing is left.
            others[at] = left_out / total + chances[own][~kept[own]].sum()

        pairs, firsts = np.unique(np.append(asked[kept], best[wanted]), return_index=True)
        chances = np.append(chances[kept], np.exp(read.best[wanted], dtype=float))[firsts]
        weights = np.append(weights[kept], np.ones(wanted.sum()))[firsts]
        candidates = Candidates(
            pairs, chances, weights, np.concatenate(favourites), prefix_chances, others
        )
        np.copyto(others, 1 - candidates.totals(chances), where=breadths > 0)
        return candidates
