"""Shortlist the likely words, with what the corpus and the caller's text say of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids, best_first
from lafz.bundles.lexicon import ABSENT
from lafz.bundles.ngram_table import Entries, NgramTable, context_hashes
from lafz.jobs.next_word.completions import Chances, Completions, Rows
from lafz.jobs.next_word.history import History
from lafz.jobs.next_word.network_scorer import Candidates, NetworkScorer, Pairs, Query, paired
from lafz.jobs.next_word.schema import EVERYDAY_NGRAMS, NextWordConfig
from lafz.runtime.components import Components
from lafz.runtime.ranker import Columns
from lafz.runtime.vocabulary import Vocabulary

_FROM_EACH_ORDER = 10
_CONTEXTS_REMEMBERED = 4096  # a common word has thousands of followers
_NO_CHANCE = 1e-30
_EVERYDAY = "everyday_"


@dataclass(frozen=True)
class Shortlists:
    candidates: Candidates
    places: Ids  # in the candidates
    # The rest have a row for each place, then one for all the other tokens of each text.
    owners: Rows
    chances: Chances
    weights: Chances  # of the prefix; the columns are as if they were all 1
    columns: Columns


class _Followers:
    """Of each text's last one, two and more tokens, in one table of n-grams."""

    def __init__(self, table: NgramTable, order: int, vocabulary: Vocabulary) -> None:
        self.table, self.lengths, self._vocabulary = table, range(1, order), vocabulary
        self._commonest = lru_cache(_CONTEXTS_REMEMBERED)(self._commonest_in)

    def __call__(
        self, history: History, queries: Sequence[Query]
    ) -> tuple[Entries, Chances, list[Pairs]]:
        """For each length and text, the context's hash and its followers' count; and nominees."""
        hashes = np.stack([context_hashes(history.ids[:, -length:]) for length in self.lengths])
        starts, ends = self.table.spans(hashes)
        followed, nominees = np.zeros(hashes.shape), []
        for order, at in np.argwhere(ends > starts).tolist():
            span = int(starts[order, at]), int(ends[order, at])
            rows, followed[order, at] = self._commonest(*span, queries[at].completions)
            nominees.append(paired(at, rows))
        return hashes, followed, nominees

    def _commonest_in(
        self, start: int, end: int, completions: Completions | None
    ) -> tuple[Rows, float]:
        """Those that may be offered, and the count of all."""
        ids, counts = self.table.followers(start, end)
        rows = self._vocabulary.rows[ids]
        weights = completions.weights(rows) if completions else rows != ABSENT
        admitted = np.flatnonzero(weights)
        if len(admitted) > _FROM_EACH_ORDER:
            admitted = admitted[best_first(counts[admitted] * weights[admitted], _FROM_EACH_ORDER)]
        return rows[admitted], float(counts.sum())


class Shortlister:
    def __init__(self, components: Components, config: NextWordConfig) -> None:
        self._scorer, self._history = NetworkScorer(components), config.history
        self._ngrams, self._vocabulary = ngrams, vocabulary = (
            components.ngrams,
            components.vocabulary,
        )
        self.completer = self._scorer.completer
        self._tables = {"": _Followers(ngrams.table, ngrams.order, vocabulary)}  # by columns' names
        if config.everyday_order:
            table = components.ngram_table(EVERYDAY_NGRAMS)
            self._tables[_EVERYDAY] = _Followers(table, config.everyday_order, vocabulary)
        self._room = max(2, ngrams.order, config.everyday_order)

    def __call__(self, queries: Sequence[Query]) -> Shortlists:
        vocabulary, texts = self._vocabulary, len(queries)
        history = History(vocabulary, queries, self._history, self._room)
        found = {name: followers(history, queries) for name, followers in self._tables.items()}
        nominated = np.concatenate(
            [history.pairs, *(one for *_, some in found.values() for one in some)]
        )
        candidates = self._scorer(queries, nominated)

        is_listed = np.zeros(len(candidates.pairs), bool)
        is_listed[candidates.pairs.searchsorted(np.append(nominated, candidates.favourites))] = True
        places = np.flatnonzero(is_listed)
        listers, ids = candidates.owners[places], vocabulary.of_rows[candidates.rows[places]]
        owners, blank = np.append(listers, np.arange(texts)), np.zeros(texts)
        listed, weights = candidates.chances[places], candidates.weights[places]
        rest = candidates.chances_of_others + candidates.totals(candidates.chances * ~is_listed)
        chances = np.maximum(np.append(listed, rest), _NO_CHANCE)
        typical = np.bincount(listers, listed, texts) / np.bincount(
            listers, listed / weights, texts
        )
        weights = np.append(weights, typical)
        priors = np.log(chances / weights * typical[owners])
        uses = candidates.pairs[places].searchsorted(history.pairs)
        columns: dict[str, NDArray[Any]] = {
            "prior": priors,
            "rest": np.arange(len(owners)) >= len(places),
            "top_word": np.append(ids < vocabulary.top_size, blank),
            "count": np.log1p(np.append(vocabulary.counts[ids], blank)),
            "best_prior": np.maximum.reduceat(
                priors[: len(places)], listers.searchsorted(np.arange(texts))
            )[owners],
            "prefix_chance": np.log(candidates.prefix_chances / typical)[owners],
            **_repeats(history, uses, owners),
        }
        for name, (hashes, followed, _) in found.items():
            followers = self._tables[name]
            listed_counts = followers.table.counts_after(hashes[:, listers], ids)
            for length, own, totals in zip(followers.lengths, listed_counts, followed, strict=True):
                counts = np.append(own, totals - np.bincount(listers, own, texts))
                if name == _EVERYDAY and length == 1:
                    alone = followers.table.counts(ids[:, None].astype(np.intp))
                    columns[f"{name}count"] = np.log1p(np.append(alone, blank))
                elif name != _EVERYDAY:  # some followers were too rare to keep
                    totals = np.maximum(self._ngrams.counts(history.ids[:, -length:]), totals)
                columns[f"{name}count_after_{length}"] = np.log1p(counts)
                columns[f"{name}total_after_{length}"] = np.log1p(totals)[owners]
                columns[f"{name}share_after_{length}"] = counts / (totals + 1)[owners]
        return Shortlists(candidates, places, owners, chances, weights, columns)


def _repeats(history: History, uses: Ids, owners: Rows) -> Columns:
    """The network has forgotten all but the last few words. `uses` holds each use's row."""
    size = len(owners)
    recency = np.zeros(size)
    np.maximum.at(recency, uses, 1 / np.sqrt(history.ages))
    return {
        "uses": np.log1p(np.bincount(uses, None, size)),
        "recency": recency,
        "uses_after_1": np.log1p(np.bincount(uses, history.followed(1), size)),
        "uses_after_2": np.log1p(np.bincount(uses, history.followed(2), size)),
        "history_length": np.log(history.lengths)[owners],
    }
