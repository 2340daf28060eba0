"""Doubt a common word where one that is easily mistyped as it would fit better."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from lafz.bundles.ngram_table import Ids
from lafz.jobs.ngrams import Ngrams
from lafz.jobs.spelling.candidates import Candidates, KnownWords
from lafz.jobs.spelling.doubts import Doubt, Suspicion
from lafz.jobs.spelling.features import IMPOSSIBLE
from lafz.jobs.spelling.neighbours import framed, trigrams
from lafz.text.rows import Keys

# A typed word, then each word that may have been meant, with its log-odds out of context.
Confusions = Mapping[str, Mapping[str, float]]

_WORDS_A_RUN = 1024
_LEAST_ODDS = 0.05


@dataclass(frozen=True)
class Misplaced:
    ngrams: Ngrams
    confusions: Confusions

    def doubts(self, keys: Keys, ids: Ids, known: KnownWords) -> Iterator[Doubt]:
        positions = [
            position
            for position, key in enumerate(keys)
            if key in self.confusions and key not in known.forms
        ]
        frame = framed(ids)
        for first in range(0, len(positions), _WORDS_A_RUN):
            for position in self._suspects(keys, frame, positions[first : first + _WORDS_A_RUN]):
                odds = self.confusions[keys[position]]
                unmeasured = np.full(len(odds), np.nan, np.float32)
                candidates = Candidates(keys[position], list(odds), unmeasured)
                logits = np.array([0, IMPOSSIBLE, *odds.values()])
                yield Doubt(position, candidates, logits, Suspicion.MISPLACED)

    def _suspects(self, keys: Keys, frame: Ids, positions: list[int]) -> list[int]:
        choices = [{keys[at]: 0.0, **self.confusions[keys[at]]} for at in positions]
        sizes = np.array([len(odds) for odds in choices])
        starts = np.repeat(positions, sizes)
        ids = self.ngrams.ids([key for odds in choices for key in odds])
        runs = trigrams(frame, starts, starts + 1, ids, ids)
        scores = self.ngrams.lifts(runs).sum(1)
        typed_at = sizes.cumsum() - sizes
        gains = scores - np.repeat(scores[typed_at], sizes)
        odds = gains + [odd for odds in choices for odd in odds.values()]
        is_suspect = (gains > 0) & (odds > np.log(_LEAST_ODDS))
        return list(dict.fromkeys(starts[is_suspect].tolist()))
