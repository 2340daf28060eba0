"""Doubt the spaces: a word that may be two, and two words that may be one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.bundles.ngram_table import Ids
from lafz.jobs.arrays import best_first
from lafz.jobs.ngrams import Ngrams
from lafz.jobs.spelling.candidates import AS_TYPED, Candidates, KnownWords
from lafz.jobs.spelling.doubts import Doubt, Suspicion
from lafz.jobs.spelling.features import IMPOSSIBLE
from lafz.text.rows import Keys
from lafz.text.tokens import UNKNOWN_ID

_SLIP_CHANCE = 0.005  # of a space; only a first guess, which the context ranker corrects
_MOST_CUTS = 2


@dataclass(frozen=True)
class Spaces:
    ngrams: Ngrams
    lexicon: Lexicon

    def with_cuts(self, doubt: Doubt) -> Doubt:
        """The doubt, with its word's likeliest cuts in two among the candidates."""
        candidates, typed = doubt.candidates, doubt.candidates.typed
        cuts = [(typed[:at], typed[at:]) for at in range(1, len(typed))]
        if not (cuts := [cut for cut in cuts if all(map(self.lexicon.count, cut))]):
            return doubt
        ids = self.ngrams.ids([typed, *(part for cut in cuts for part in cut)])
        odds = np.log(_SLIP_CHANCE) + self._odds_of_pair(ids[1:].reshape(-1, 2), ids[0])
        best = best_first(odds, _MOST_CUTS)
        return replace(
            doubt,
            candidates=Candidates(
                typed,
                [*candidates.keys, *(" ".join(cuts[i]) for i in best)],
                np.append(candidates.similarities, np.ones(len(best), np.float32)),
            ),
            logits=np.append(doubt.logits, doubt.logits[AS_TYPED] + odds[best]),
        )

    def apart(self, keys: Keys, ids: Ids, known: KnownWords) -> Iterator[Doubt]:
        positions = [
            position
            for position in range(len(keys) - 1)
            if self.lexicon.row(keys[position] + keys[position + 1]) != ABSENT
            and known.forms.keys().isdisjoint(keys[position : position + 2])
        ]
        wholes = [keys[position] + keys[position + 1] for position in positions]
        pairs = ids[np.array(positions, np.intp)[:, None] + np.arange(2)]
        odds = np.log(_SLIP_CHANCE) - self._odds_of_pair(pairs, self.ngrams.ids(wholes))
        for position, whole, logit in zip(positions, wholes, odds, strict=True):
            typed = " ".join(keys[position : position + 2])
            candidates = Candidates(typed, [whole], np.ones(1, np.float32))
            yield Doubt(position, candidates, np.array([0, IMPOSSIBLE, logit]), Suspicion.APART)

    def _odds_of_pair(self, pairs: Ids, wholes: Ids) -> NDArray[np.float64]:
        """The log of how much commoner each pair of words is than the one word of their letters."""
        ngrams = self.ngrams
        odds = ngrams.shares(pairs[:, 0]) * ngrams.chances(pairs) / ngrams.shares(wholes)
        # The words that a lexicon lacks are many, so each is far rarer than one that it has.
        return np.asarray(np.log(odds) - np.log(_SLIP_CHANCE) * (wholes == UNKNOWN_ID))
