"""Suspect the spaces: a word that may be two, and two words that may be one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT
from lafz.common.arrays import Ids, best_first, log_softmax
from lafz.common.slices import Steps, runs_of
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.suspects import (
    AS_TYPED,
    IMPOSSIBLE,
    WORTH_A_LOOK,
    Candidates,
    Suspect,
    Suspicion,
)
from lafz.runtime.components import Components
from lafz.text.tokens import UNKNOWN_ID, Keys

_MAX_CUTS = 2
_WORDS_PER_RUN = 512
_PAIR = np.arange(2)
_LEAST_LOG_ODDS = math.log(WORTH_A_LOOK)


class SplitsAndJoins:
    def __init__(self, components: Components, rules: Rules, error_probability: float) -> None:
        self._rules = rules
        self._ngrams, self._vocabulary = components.ngrams, components.vocabulary
        self._lexicon, self._error_probability = self._vocabulary.lexicon, error_probability

    def suspects(
        self, keys: Keys, ids: Ids, rare: Sequence[Suspect], known: KnownWords
    ) -> Steps[list[Suspect]]:
        """Return the rare words, each also read as two words, and then the pairs that may be one
        word.
        """
        if not self._error_probability:
            return list(rare)
        suspects, cut = [], dict[str, Suspect]()
        for run in runs_of(rare, _WORDS_PER_RUN // 8):
            new = {typed: one for one in run if (typed := one.candidates.typed) not in cut}
            cut |= new | self._with_cuts(new)
            suspects += [cut[one.candidates.typed].at(one.position) for one in run]
            yield
        for positions in runs_of(range(len(keys) - 1), _WORDS_PER_RUN):
            suspects += self._splits(keys, ids, positions, known)
            yield
        return suspects

    def _with_cuts(self, suspects: Mapping[str, Suspect]) -> dict[str, Suspect]:
        """Add two-word candidates to the suspects that can be cut in two, and return only those."""
        cuts = {typed: found for typed in suspects if (found := self._cuts(typed))}
        if not cuts:
            return {}
        words = [word for typed in cuts for cut in cuts[typed] for word in (*cut, typed)]
        ids = self._vocabulary.ids(words).reshape(-1, 3)
        odds = np.log(self._error_probability) + self._odds_of_pair(ids[:, :2], ids[:, 2])
        spans = pairwise([0, *accumulate(map(len, cuts.values()))])
        return {
            typed: _with_pairs(suspects[typed], cuts[typed], odds[start:end])
            for typed, (start, end) in zip(cuts, spans, strict=True)
        }

    def _cuts(self, typed: str) -> list[tuple[str, str]]:
        if self._rules.analyse(typed).is_regular:
            return []
        parts = [part for index in range(1, len(typed)) for part in (typed[:index], typed[index:])]
        is_seen = self._lexicon.counts.take(self._vocabulary.rows(parts)).tolist()
        return [
            (first, last)
            for first, last, *counts in zip(
                parts[::2], parts[1::2], is_seen[::2], is_seen[1::2], strict=True
            )
            if all(counts) and not (self._rules.is_misspelt(first) or self._rules.is_misspelt(last))
        ]

    def _splits(
        self, keys: Keys, ids: Ids, positions: Sequence[int], known: KnownWords
    ) -> Iterator[Suspect]:
        wholes = self._vocabulary.ids([keys[index] + keys[index + 1] for index in positions])
        (joinable,) = wholes.nonzero()
        if not len(joinable):
            return
        firsts = positions[0] + joinable
        pairs = ids.take(firsts[:, None] + _PAIR)
        odds = math.log(self._error_probability) - self._odds_of_pair(pairs, wholes.take(joinable))
        for position, logit in zip(firsts.tolist(), odds.tolist(), strict=True):
            pair = keys[position : position + 2]
            if logit > _LEAST_LOG_ODDS and self._may_join(pair, known):
                candidates = Candidates(" ".join(pair), ["".join(pair)], np.ones(1, np.float32))
                log_probabilities = log_softmax(np.array([0, IMPOSSIBLE, logit]))
                yield Suspect(position, candidates, log_probabilities, Suspicion.SPLIT)

    def _may_join(self, pair: Keys, known: KnownWords) -> bool:
        whole = "".join(pair)
        is_word = self._lexicon.row(whole) != ABSENT and not self._rules.is_misspelt(whole)
        return is_word and not any(map(known.covers, pair))

    def _odds_of_pair(self, pairs: Ids, wholes: Ids) -> NDArray[np.float64]:
        """The log of how much commoner each pair of words is than the one word of their letters."""
        probabilities = self._ngrams.probabilities
        odds = probabilities(pairs[:, :1]) * probabilities(pairs) / probabilities(wholes[:, None])
        # The words that a lexicon lacks are many, so each is far rarer than one that it has.
        return np.asarray(np.log(odds) - np.log(self._error_probability) * (wholes == UNKNOWN_ID))


def _with_pairs(
    suspect: Suspect, cuts: Sequence[tuple[str, str]], odds: NDArray[np.float64]
) -> Suspect:
    (typed, keys, similarities), old = suspect.candidates, suspect.log_probabilities
    best = best_first(odds, _MAX_CUTS)
    return suspect._replace(
        candidates=Candidates(
            typed,
            [*keys, *(" ".join(cuts[i]) for i in best)],
            np.concatenate([similarities, np.ones(len(best), np.float32)]),
        ),
        log_probabilities=log_softmax(np.concatenate([old, old[AS_TYPED] + odds[best]])),
    )
