"""Revise the network's guess by what the corpus and the caller's text say of the likely words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.ngram_table import Ids, context_hashes
from lafz.jobs.arrays import best_first
from lafz.jobs.next_word.completions import Chances, Completions, Rows
from lafz.jobs.next_word.guess import Guesser, Guesses, Query, paired
from lafz.jobs.next_word.recall import Recall
from lafz.jobs.ngrams import Ngrams
from lafz.jobs.ranking import Columns, RankerGraph

TOKENS_RECALLED = 100
_FROM_EACH_ORDER = 10
_CONTEXTS_REMEMBERED = 4096  # a common word has thousands of followers
_NO_CHANCE = 1e-30


@dataclass(frozen=True)
class Shortlists:
    guesses: Guesses
    places: Ids  # in the guesses
    # The columns have a row for each place, then one for all the other tokens of each text.
    owners: Rows
    columns: Columns


class Shortlister:
    def __init__(self, guesser: Guesser, ngrams: Ngrams) -> None:
        self._guesser, self._ngrams = guesser, ngrams
        self._followers = lru_cache(_CONTEXTS_REMEMBERED)(self._commonest_followers)

    def __call__(self, queries: Sequence[Query]) -> Shortlists:
        ngrams, numbering, texts = self._ngrams, self._ngrams.ids, len(queries)
        recall = Recall(numbering, queries, TOKENS_RECALLED, room=max(2, ngrams.order))
        contexts = [recall.ids[:, -length:] for length in range(1, ngrams.order)]
        hashes = np.stack([context_hashes(context) for context in contexts])
        starts, ends = ngrams.table.spans(hashes)
        followed, nominees = np.zeros(hashes.shape), [recall.pairs]
        for order, at in np.argwhere(ends > starts).tolist():
            span = int(starts[order, at]), int(ends[order, at])
            rows, followed[order, at] = self._followers(*span, queries[at].completions)
            nominees.append(paired(at, rows))
        guesses = self._guesser.guess(queries, nominated := np.concatenate(nominees))

        is_listed = np.zeros(len(guesses.pairs), bool)
        is_listed[guesses.pairs.searchsorted(np.append(nominated, guesses.favourites))] = True
        places = np.flatnonzero(is_listed)
        listers, ids = guesses.owners[places], numbering.of_rows[guesses.rows[places]]
        owners, blank = np.append(listers, np.arange(texts)), np.zeros(texts)
        chances = guesses.chances[places]
        rest = guesses.chances_of_others + guesses.totals(guesses.chances * ~is_listed)
        best = np.maximum.reduceat(chances, listers.searchsorted(np.arange(texts)))
        uses = guesses.pairs[places].searchsorted(recall.pairs)
        columns: dict[str, NDArray[Any]] = {
            "prior": np.log(np.maximum(np.append(chances, rest), _NO_CHANCE)),
            "rest": np.arange(len(owners)) >= len(places),
            "top_word": np.append(ids < numbering.top_size, blank),
            "count": np.log1p(np.append(numbering.counts[ids], blank)),
            "best_prior": np.log(best)[owners],
            "prefix_chance": np.log(guesses.prefix_chances)[owners],
            **_repeats(recall, uses, owners),
        }
        listed_counts = ngrams.table.counts_after(hashes[:, listers], ids)
        for context, own, kept in zip(contexts, listed_counts, followed, strict=True):
            counts = np.append(own, kept - np.bincount(listers, own, texts))
            # The context itself may have been too rare to keep.
            totals, length = np.maximum(ngrams.counts(context), kept), context.shape[1]
            columns[f"count_after_{length}"] = np.log1p(counts)
            columns[f"total_after_{length}"] = np.log1p(totals)[owners]
            columns[f"share_after_{length}"] = counts / (totals + 1)[owners]
        return Shortlists(guesses, places, owners, columns)

    def _commonest_followers(
        self, start: int, end: int, completions: Completions | None
    ) -> tuple[Rows, float]:
        """Those that may be offered, and the count of all."""
        ids, counts = self._ngrams.table.followers(start, end)
        rows = self._ngrams.ids.rows[ids]
        admitted = np.flatnonzero(Query((), completions).admits(rows))
        if len(admitted) > _FROM_EACH_ORDER:
            admitted = admitted[best_first(counts[admitted], _FROM_EACH_ORDER)]
        return rows[admitted], float(counts.sum())


@dataclass(frozen=True)
class Evidence:
    shortlister: Shortlister
    ranker: RankerGraph

    def __call__(self, queries: Sequence[Query]) -> Guesses:
        listed = self.shortlister(queries)
        guesses, rests = listed.guesses, slice(len(listed.places), None)
        revised = _softmax_by_owner(self.ranker.logits(listed.columns), listed.owners)
        gains = revised[rests] / np.exp(listed.columns["prior"][rests])
        chances = guesses.chances * gains[guesses.owners]
        chances[listed.places] = revised[: len(listed.places)]
        return replace(guesses, chances=chances)


def _softmax_by_owner(logits: NDArray[np.float32], owners: Rows) -> Chances:
    weights = np.exp(logits, dtype=float)  # logits near log chances fit a float64 with no shift
    chances: Chances = weights / np.bincount(owners, weights)[owners]
    return chances


def _repeats(recall: Recall, uses: Ids, owners: Rows) -> Columns:
    """The network has forgotten all but the last few words. `uses` holds each use's row."""
    size = len(owners)
    recency = np.zeros(size)
    np.maximum.at(recency, uses, 1 / np.sqrt(recall.ages))
    return {
        "uses": np.log1p(np.bincount(uses, None, size)),
        "recency": recency,
        "uses_after_1": np.log1p(np.bincount(uses, recall.followed(1), size)),
        "uses_after_2": np.log1p(np.bincount(uses, recall.followed(2), size)),
        "recalled": np.log(recall.lengths)[owners],
    }
