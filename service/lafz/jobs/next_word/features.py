"""Shortlist the likely words, with what the corpus and the caller's text say of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Ids, best_first
from lafz.bundles.ngram_table import context_hashes
from lafz.jobs.next_word.completions import Completions, Rows
from lafz.jobs.next_word.history import History
from lafz.jobs.next_word.network_scorer import Candidates, NetworkScorer, Query, paired
from lafz.runtime.components import Components
from lafz.runtime.ranker import Columns

_FROM_EACH_ORDER = 10
_CONTEXTS_REMEMBERED = 4096  # a common word has thousands of followers
_NO_CHANCE = 1e-30


@dataclass(frozen=True)
class Shortlists:
    candidates: Candidates
    places: Ids  # in the candidates
    # The columns have a row for each place, then one for all the other tokens of each text.
    owners: Rows
    columns: Columns


class Shortlister:
    def __init__(self, components: Components, history: int) -> None:
        self._scorer, self._history = NetworkScorer(components), history
        self._ngrams, self._vocabulary = components.ngrams, components.vocabulary
        self.completer = self._scorer.completer
        self._followers = lru_cache(_CONTEXTS_REMEMBERED)(self._commonest_followers)

    def __call__(self, queries: Sequence[Query]) -> Shortlists:
        ngrams, vocabulary, texts = self._ngrams, self._vocabulary, len(queries)
        history = History(vocabulary, queries, self._history, room=max(2, ngrams.order))
        contexts = [history.ids[:, -length:] for length in range(1, ngrams.order)]
        hashes = np.stack([context_hashes(context) for context in contexts])
        starts, ends = ngrams.table.spans(hashes)
        followed, nominees = np.zeros(hashes.shape), [history.pairs]
        for order, at in np.argwhere(ends > starts).tolist():
            span = int(starts[order, at]), int(ends[order, at])
            rows, followed[order, at] = self._followers(*span, queries[at].completions)
            nominees.append(paired(at, rows))
        candidates = self._scorer(queries, nominated := np.concatenate(nominees))

        is_listed = np.zeros(len(candidates.pairs), bool)
        is_listed[candidates.pairs.searchsorted(np.append(nominated, candidates.favourites))] = True
        places = np.flatnonzero(is_listed)
        listers, ids = candidates.owners[places], vocabulary.of_rows[candidates.rows[places]]
        owners, blank = np.append(listers, np.arange(texts)), np.zeros(texts)
        chances = candidates.chances[places]
        rest = candidates.chances_of_others + candidates.totals(candidates.chances * ~is_listed)
        best = np.maximum.reduceat(chances, listers.searchsorted(np.arange(texts)))
        uses = candidates.pairs[places].searchsorted(history.pairs)
        columns: dict[str, NDArray[Any]] = {
            "prior": np.log(np.maximum(np.append(chances, rest), _NO_CHANCE)),
            "rest": np.arange(len(owners)) >= len(places),
            "top_word": np.append(ids < vocabulary.top_size, blank),
            "count": np.log1p(np.append(vocabulary.counts[ids], blank)),
            "best_prior": np.log(best)[owners],
            "prefix_chance": np.log(candidates.prefix_chances)[owners],
            **_repeats(history, uses, owners),
        }
        listed_counts = ngrams.table.counts_after(hashes[:, listers], ids)
        for context, own, kept in zip(contexts, listed_counts, followed, strict=True):
            counts = np.append(own, kept - np.bincount(listers, own, texts))
            # The context itself may have been too rare to keep.
            totals, length = np.maximum(ngrams.counts(context), kept), context.shape[1]
            columns[f"count_after_{length}"] = np.log1p(counts)
            columns[f"total_after_{length}"] = np.log1p(totals)[owners]
            columns[f"share_after_{length}"] = counts / (totals + 1)[owners]
        return Shortlists(candidates, places, owners, columns)

    def _commonest_followers(
        self, start: int, end: int, completions: Completions | None
    ) -> tuple[Rows, float]:
        """Those that may be offered, and the count of all."""
        ids, counts = self._ngrams.table.followers(start, end)
        rows = self._vocabulary.rows[ids]
        admitted = np.flatnonzero(Query((), completions).admits(rows))
        if len(admitted) > _FROM_EACH_ORDER:
            admitted = admitted[best_first(counts[admitted], _FROM_EACH_ORDER)]
        return rows[admitted], float(counts.sum())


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
