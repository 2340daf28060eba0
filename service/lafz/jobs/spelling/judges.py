"""Weigh a text's doubts in their context."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lafz.jobs.arrays import best_first
from lafz.jobs.ranking import RankerGraph
from lafz.jobs.spelling.candidates import AS_TYPED, FIRST_CANDIDATE, NOT_FOUND, KnownWords
from lafz.jobs.spelling.context import ContextReader
from lafz.jobs.spelling.doubts import Doubt
from lafz.jobs.spelling.hearings import CANDIDATES_HEARD, Hearing, Hearings
from lafz.runtime.graphs import Floats
from lafz.text.rows import Keys

# Takes the doubts about rare words, and may add others.
Judge = Callable[[Keys, Iterable[Doubt], KnownWords], Iterable[Doubt]]


@dataclass(frozen=True)
class ContextRanker:
    hearings: Hearings
    ranker: RankerGraph

    def __call__(self, keys: Keys, rare: Iterable[Doubt], known: KnownWords) -> Iterator[Doubt]:
        for hearing in self.hearings(keys, rare, known):
            yield verdict(hearing, self.ranker.logits(hearing.columns))


def verdict(hearing: Hearing, logits: Floats) -> Doubt:
    """Candidates that were not heard rise and fall with NOT_FOUND."""
    doubt = hearing.doubt
    revised = np.log(doubt.chances) + logits[NOT_FOUND] - hearing.columns["prior"][NOT_FOUND]
    own = hearing.outcomes != NOT_FOUND
    revised[hearing.outcomes[own]] = logits[own]
    return replace(doubt, logits=revised)


@dataclass(frozen=True)
class FixedWeights:
    """For a bundle that has no n-grams, and so no context ranker."""

    reader: ContextReader
    weights: tuple[float, float]

    def __call__(self, keys: Keys, rare: Iterable[Doubt], known: KnownWords) -> Iterator[Doubt]:
        for doubt in rare:
            if doubt.is_worth_a_look:
                best = best_first(doubt.logits[FIRST_CANDIDATE:], CANDIDATES_HEARD)
                choices = [doubt.candidates.typed, *(doubt.candidates.keys[i] for i in best)]
                read = self.reader.fit(keys, doubt.position, doubt.end, choices)
                # Candidates that were not read get the worst fit, so they gain on none that was.
                fit = np.tile(read.min(0), (len(doubt.logits), 1))
                fit[[AS_TYPED, NOT_FOUND]] = read[0]
                fit[FIRST_CANDIDATE + best] = read[1:]
                yield replace(doubt, logits=doubt.logits + fit @ self.weights)
