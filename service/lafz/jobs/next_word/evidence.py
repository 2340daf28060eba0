"""Revise the network's guess by what the corpus and the caller's text say of the likely words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.ngram_table import Counts, Ids
from lafz.jobs.arrays import best_first, softmax
from lafz.jobs.next_word.guess import Guess
from lafz.jobs.ngrams import Ngrams
from lafz.jobs.ranking import Columns, RankerGraph
from lafz.text.rows import Keys
from lafz.text.tokens import LINE_START, UNKNOWN_ID

TOKENS_RECALLED = 100
_FROM_NETWORK = 20
_FROM_EACH_ORDER = 10
_NO_CHANCE = 1e-30


@dataclass(frozen=True)
class Shortlist:
    guess: Guess
    places: Ids  # in the guess
    columns: Columns  # a row for each place, and a last one for all other tokens together


@dataclass(frozen=True)
class Evidence:
    ngrams: Ngrams
    ranker: RankerGraph

    def __call__(self, keys: Keys, guess: Guess) -> Guess:
        listed = shortlist(self.ngrams, keys, guess)
        revised = softmax(self.ranker.logits(listed.columns))
        chances = listed.guess.chances * revised[-1] / np.exp(listed.columns["prior"][-1])
        chances[listed.places] = revised[:-1]
        return replace(listed.guess, chances=chances)


def shortlist(ngrams: Ngrams, keys: Keys, guess: Guess) -> Shortlist:
    numbering = ngrams.ids
    recalled = numbering([LINE_START, *keys[-TOKENS_RECALLED:]][-TOKENS_RECALLED:])
    padded = np.concatenate([np.full(ngrams.order, UNKNOWN_ID), recalled])
    contexts = [padded[-length:] for length in range(1, ngrams.order)]
    followers = [ngrams.table.followers(context) for context in contexts]

    wanted = [guess.rows[best_first(guess.chances, _FROM_NETWORK)]]
    for ids, counts in followers:
        admitted = np.flatnonzero(guess.admits(numbering.rows[ids]))
        wanted.append(numbering.rows[ids[admitted[best_first(counts[admitted], _FROM_EACH_ORDER)]]])
    wanted.append(numbering.rows[recalled][guess.admits(numbering.rows[recalled])])
    rows = np.unique(np.concatenate(wanted))
    guess = guess.including(rows)
    places, ids = guess.rows.searchsorted(rows), numbering.of_rows[rows].astype(np.intp)

    chances = guess.chances[places]
    # Under a prefix the rest is summed, since a difference would leave it a rounding error.
    rest = 1 - chances.sum() if guess.chances_of_others else np.delete(guess.chances, places).sum()
    columns: dict[str, NDArray[Any]] = {
        "prior": np.log(np.maximum(np.append(chances, rest), _NO_CHANCE)),
        "rest": np.arange(len(ids) + 1) == len(ids),
        "top_word": np.append(ids < numbering.top_size, False),
        "count": np.log1p(np.append(numbering.counts[ids], 0)),
        "best_prior": np.log(chances.max()),
        "prefix_chance": np.log(np.float64(guess.prefix_chance)),
        **_repeats(ids, recalled),
    }
    for context, found in zip(contexts, followers, strict=True):
        counts, total = _counts_of(ids, *found), ngrams.counts(context[None])[0]
        total = max(total, counts.sum())  # the context itself may have been too rare to keep
        columns[f"count_after_{len(context)}"] = np.log1p(counts)
        columns[f"total_after_{len(context)}"] = np.log1p(total)
        columns[f"share_after_{len(context)}"] = counts / (total + 1)
    return Shortlist(guess, places, columns)


def _counts_of(ids: Ids, followers: Ids, counts: Counts) -> Counts:
    """Each id's count, then the sum of all the others'."""
    places = followers.searchsorted(ids)
    own = np.append(counts, 0)[places] * (np.append(followers, -1)[places] == ids)
    return np.append(own, counts.sum() - own.sum())


def _repeats(ids: Ids, recalled: Ids) -> Columns:
    """Writers repeat themselves, and the network has forgotten all but the last few words."""
    is_use = np.append(ids, -1)[:, None] == recalled
    after_one = recalled[:-1] == recalled[-1]
    after_two = after_one[1:] & (recalled[:-2] == recalled[-2:-1])
    return {
        "uses": np.log1p(is_use.sum(1)),
        "recency": (is_use / np.sqrt(np.arange(len(recalled), 0, -1))).max(1),
        "uses_after_1": np.log1p((is_use[:, 1:] & after_one).sum(1)),
        "uses_after_2": np.log1p((is_use[:, 2:] & after_two).sum(1)),
        "recalled": np.log(np.float64(len(recalled))),
    }
