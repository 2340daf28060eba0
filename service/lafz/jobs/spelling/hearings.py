"""Gather what a text says of each of its doubts, for the context ranker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.ngram_table import Ids
from lafz.jobs.arrays import best_first, log_sum
from lafz.jobs.ngrams import Ngrams
from lafz.jobs.ranking import Columns
from lafz.jobs.spelling.candidates import AS_TYPED, FIRST_CANDIDATE, NOT_FOUND, KnownWords
from lafz.jobs.spelling.context import ContextReader
from lafz.jobs.spelling.doubts import Doubt, Suspicion
from lafz.jobs.spelling.misplaced import Misplaced
from lafz.jobs.spelling.neighbours import REACH, framed, trigrams
from lafz.jobs.spelling.spaces import Spaces
from lafz.text.rows import Keys

CANDIDATES_HEARD = 5
_NEARBY = 50  # tokens on either side


@dataclass(frozen=True)
class Hearing:
    doubt: Doubt
    outcomes: Ids  # those of the doubt that are heard; NOT_FOUND speaks for all the others
    columns: Columns


@dataclass(frozen=True)
class Hearings:
    ngrams: Ngrams
    spaces: Spaces
    misplaced: Misplaced
    reader: ContextReader

    def __call__(self, keys: Keys, rare: Iterable[Doubt], known: KnownWords) -> Iterator[Hearing]:
        ids = self.ngrams.ids(keys)
        unsure = chain(map(self.spaces.with_cuts, rare), self.spaces.apart(keys, ids, known))
        frame, alone = framed(ids), sum(key[0].isalpha() for key in keys) == 1
        for doubt in unsure:
            if doubt.is_worth_a_look:
                yield self._hear(keys, frame, doubt, alone)
        for doubt in () if alone else self.misplaced.doubts(keys, ids, known):
            yield self._hear(keys, frame, doubt, alone)

    def _hear(self, keys: Keys, frame: Ids, doubt: Doubt, alone: bool) -> Hearing:
        ngrams, start, end = self.ngrams, doubt.position, doubt.end
        choices = [doubt.candidates.typed] * FIRST_CANDIDATE + doubt.candidates.keys
        firsts = ngrams.ids([choice.partition(" ")[0] for choice in choices])
        lasts = ngrams.ids([choice.rpartition(" ")[2] for choice in choices])
        runs = trigrams(frame, start, end, firsts, lasts)
        lifts = ngrams.lifts(runs)

        priors = doubt.logits - log_sum(doubt.logits)
        best = best_first((priors + lifts.sum(1))[FIRST_CANDIDATE:], CANDIDATES_HEARD)
        heard = np.array([AS_TYPED, NOT_FOUND, *FIRST_CANDIDATE + best])
        priors[NOT_FOUND] = log_sum(np.delete(priors, np.delete(heard, NOT_FOUND)))
        choices, firsts, lasts = [choices[i] for i in heard], firsts[heard], lasts[heard]
        fit = self.reader.fit(keys, start, end, choices[NOT_FOUND:])
        fit = np.vstack([fit[:1], fit])

        is_two = np.array([" " in choice for choice in choices])
        pairs = np.log1p(ngrams.counts(runs[heard, :2, 1:]))
        around = frame[REACH:-REACH][max(0, start - _NEARBY) : end + _NEARBY]
        # Where the corpus lacks many of the words nearby, the writer is less careful.
        unseen = ngrams.ids.counts[around] == 0
        unseen_others = unseen.sum() - unseen[min(start, _NEARBY) :][: end - start].sum()
        counts = np.log1p(ngrams.ids.counts[[firsts, lasts]])
        of_choices: dict[str, NDArray[Any]] = {
            "odds": priors[heard],
            "count": counts.min(0),
            "greater_count": counts.max(0),
            "length": np.log([min(map(len, choice.split(" "))) for choice in choices]),
            "pair_within": np.log1p(ngrams.counts(np.stack([firsts, lasts], 1))) * is_two,
            "pair_before": pairs[:, 0],
            "pair_after": pairs[:, 1],
            "counts_before": lifts[heard, 0],
            "counts_after": lifts[heard, 1:].sum(1),
            "network_before": fit[:, 0],
            "network_after": fit[:, 1],
        }
        columns = {
            "prior": priors[heard],
            "as_typed": heard == AS_TYPED,
            "not_found": heard == NOT_FOUND,
            "two_words": is_two,
            "nearby": np.isin(firsts, around) & (heard >= FIRST_CANDIDATE) & ~is_two,
            "unseen_nearby": np.sqrt(unseen_others / len(around)),
            "tokens_nearby": np.log(np.float64(len(around))),
            "alone": np.array(alone),
            "misplaced": np.array(doubt.suspicion is Suspicion.MISPLACED),
            "apart": np.array(doubt.suspicion is Suspicion.APART),
            **{f"typed_{name}": values[AS_TYPED] for name, values in of_choices.items()},
            **{f"{name}_gain": values - values[AS_TYPED] for name, values in of_choices.items()},
        }
        return Hearing(doubt, heard, columns)
