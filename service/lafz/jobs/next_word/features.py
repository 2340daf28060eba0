"""Shortlist the likely words, with what the corpus and the caller's text say of each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lafz.arrays import Floats, distinct
from lafz.jobs.next_word.completions import Chances, Completions, Rows
from lafz.jobs.next_word.contexts import Context, Contexts
from lafz.jobs.next_word.network_scorer import Candidates, NetworkScorer, Query
from lafz.jobs.next_word.schema import NextWordConfig
from lafz.runtime.components import Components

_NO_CHANCE = 1e-30
_OF_WORDS = ["prior", "rest", "top_word", "best_prior", "prefix_chance", "history_length", "count"]
_OF_USES = ["uses", "uses_after_1", "uses_after_2", "recency"]


class Shortlist(NamedTuple):
    """`features` and `weights` have an entry for each listed word, then one for all the others."""

    candidates: Candidates
    features: Floats  # a row for each name
    weights: Chances  # of the prefix; the features are as if they were all 1
    chance_of_rest: float


class Shortlister:
    def __init__(self, components: Components, config: NextWordConfig) -> None:
        self._scorer, self._contexts = NetworkScorer(components), Contexts(components, config)
        self._vocabulary, self.completer = components.vocabulary, self._scorer.completer
        self.names = [*_OF_WORDS, *_OF_USES] + [
            f"{table}{kind}" + f"_after_{length}" * bool(length)
            for kind in ("count", "total", "share")
            for table, _, length in self._contexts.sources
        ]
        self._nominating = [length > 0 for *_, length in self._contexts.sources]

    def __call__(self, queries: Sequence[Query]) -> list[Shortlist]:
        contexts = [self._contexts(query.keys) for query in queries]
        nominees = list(map(self._nominees, contexts, (query.completions for query in queries)))
        return list(map(self._described, contexts, self._scorer(queries, nominees)))

    def _nominees(self, context: Context, completions: Completions | None) -> Rows:
        used = context.history.rows
        if completions:
            if completions.is_short:  # then every completion is listed
                return used[:0]
            used = used[completions.weights(used) > 0]
        followers = (one for at, one in context.followers.items() if self._nominating[at])
        return distinct(np.concatenate([used, *(one.nominees(completions) for one in followers)]))

    def _described(self, context: Context, candidates: Candidates) -> Shortlist:
        is_listed, history = candidates.is_listed, context.history
        rows, chances = candidates.rows[is_listed], candidates.chances[is_listed]
        weights = candidates.weights[is_listed]
        rest = max(candidates.chance_of_others + float(candidates.chances @ ~is_listed), _NO_CHANCE)
        unweighted = chances / weights
        typical = chances.sum() / unweighted.sum()
        ids = self._vocabulary.of_rows[rows]

        table = np.zeros((len(self.names), len(rows) + 1), np.float32)
        words, first, sources = table[:, :-1], len(_OF_WORDS) + len(_OF_USES), len(context.kept)
        counts, totals, shares = table[first:].reshape(3, sources, -1)
        words[0] = priors = np.log(np.maximum(unweighted * typical, _NO_CHANCE))
        table[:2, -1] = math.log(rest), 1
        words[2] = ids < self._vocabulary.top_size
        table[3:6].T[:] = (
            priors.max(),
            math.log(candidates.prefix_chance / typical),
            math.log(history.length),
        )
        words[6] = self._vocabulary.counts[ids]
        words[7:first] = history.values @ (history.rows[:, None] == rows)
        for at, followers in context.followers.items():
            counts[at, :-1] = followers.counts_of(ids)
        counts[:, -1] = (context.kept - counts.sum(1)).clip(0) * self._nominating
        totals.T[:] = context.totals
        np.divide(counts, totals + 1, out=shares)
        for plain in (table[6 : first - 1], table[first : first + 2 * sources]):
            np.log1p(plain, out=plain)
        return Shortlist(candidates, table, np.concatenate([weights, [typical]]), rest)
