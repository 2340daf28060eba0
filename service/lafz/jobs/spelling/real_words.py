"""Suspect a common word where one that is easily mistyped as it would fit better."""

from collections.abc import Mapping, Sequence

import numpy as np

from lafz.arrays import Ids, log_softmax
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.suspects import IMPOSSIBLE, Candidates, Suspect, Suspicion
from lafz.jobs.spelling.trigrams import trigrams
from lafz.runtime.components import Components
from lafz.slices import Steps, runs_of
from lafz.text.tokens import Keys

# A typed word, then each word that may have been meant, with its log-odds out of context.
Confusions = Mapping[str, Mapping[str, float]]

_WORDS_A_RUN = 256
_LEAST_ODDS = 0.05


class RealWordErrors:
    def __init__(self, components: Components, confusions: Confusions) -> None:
        self._ngrams, self._vocabulary = components.ngrams, components.vocabulary
        self._confusions = confusions

    def suspects(self, keys: Keys, frame: Ids, known: KnownWords) -> Steps[list[Suspect]]:
        positions = [
            position
            for position, key in enumerate(keys)
            if key in self._confusions and not known.covers(key)
        ]
        suspects = []
        for run in runs_of(positions, _WORDS_A_RUN):
            for position in self._misfits(keys, frame, run):
                odds = self._confusions[keys[position]]
                unmeasured = np.full(len(odds), np.nan, np.float32)
                candidates = Candidates(keys[position], list(odds), unmeasured)
                log_chances = log_softmax(np.array([0, IMPOSSIBLE, *odds.values()]))
                suspects.append(Suspect(position, candidates, log_chances, Suspicion.REAL_WORD))
            yield
        return suspects

    def _misfits(self, keys: Keys, frame: Ids, positions: Sequence[int]) -> list[int]:
        choices = [{keys[at]: 0.0, **self._confusions[keys[at]]} for at in positions]
        sizes = np.array([len(odds) for odds in choices])
        starts = np.repeat(positions, sizes)
        ids = self._vocabulary.ids([key for odds in choices for key in odds])
        runs = trigrams(frame, starts, starts + 1, ids, ids)
        scores = self._ngrams.lifts(runs).sum(1)
        typed_at = sizes.cumsum() - sizes
        gains = scores - np.repeat(scores[typed_at], sizes)
        odds = gains + [odd for odds in choices for odd in odds.values()]
        is_suspect = (gains > 0) & (odds > np.log(_LEAST_ODDS))
        return list(dict.fromkeys(starts[is_suspect].tolist()))
