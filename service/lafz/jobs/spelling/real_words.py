"""Suspect a common word where one that is easily mistyped as it would fit better."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from lafz.arrays import Floats, Ids, log_softmax
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.suspects import IMPOSSIBLE, Candidates, Suspect, Suspicion
from lafz.jobs.spelling.trigrams import REACH, trigrams
from lafz.runtime.components import Components
from lafz.slices import Steps, runs_of
from lafz.text.tokens import LINE_START, Keys

# A typed word, then each word that may have been meant, with its log-odds out of context.
Confusions = Mapping[str, Mapping[str, float]]

_WORDS_A_RUN, _WORDS_REMEMBERED = 256, 1024
_LEAST_ODDS = 0.05


class RealWordErrors:
    def __init__(self, components: Components, confusions: Confusions) -> None:
        self._ngrams, self._vocabulary = components.ngrams, components.vocabulary
        self._confusions = confusions
        self._choices = lru_cache(_WORDS_REMEMBERED)(self._numbered)

    def suspects(self, keys: Keys, frame: Ids, known: KnownWords) -> Steps[list[Suspect]]:
        positions = [
            position
            for position, key in enumerate(keys)
            if key in self._confusions and not known.covers(key)
        ]
        # Nearly every text begins a sentence, where a word such as a postposition cannot be meant.
        suspects, frame = [], frame.copy()
        frame[REACH - 1] = self._vocabulary.id(LINE_START)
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
        choices = [self._choices(keys[at]) for at in positions]
        sizes = np.array([len(ids) for ids, _ in choices])
        starts = np.array(positions).repeat(sizes)
        ids, priors = map(np.concatenate, zip(*choices, strict=True))
        runs = trigrams(frame, starts, starts + 1, ids, ids)
        scores = self._ngrams.lifts(runs).sum(1)
        typed_at = sizes.cumsum() - sizes
        gains = scores - scores[typed_at].repeat(sizes)
        is_suspect = (gains > 0) & (gains + priors > np.log(_LEAST_ODDS))
        return list(dict.fromkeys(starts[is_suspect].tolist()))

    def _numbered(self, typed: str) -> tuple[Ids, Floats]:
        """The word as typed, and then those that it may stand for."""
        odds = {typed: 0.0, **self._confusions[typed]}
        return self._vocabulary.ids(list(odds)), np.array(list(odds.values()))
