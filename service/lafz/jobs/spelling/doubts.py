"""Weigh, for each rare word of a text, keeping it against each candidate. No context is read."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.bundles.manifest import EDIT_RULES, RANKER, Spelling
from lafz.jobs.arrays import softmax
from lafz.jobs.ranking import Columns, RankerGraph
from lafz.jobs.spelling.candidates import (
    AS_TYPED,
    CandidateFinder,
    Candidates,
    KnownWords,
    Outcomes,
)
from lafz.jobs.spelling.edit_costs import EditCosts
from lafz.jobs.spelling.features import Describer
from lafz.jobs.spelling.outlines import Outliner
from lafz.jobs.spelling.variants import as_if_unseen, rare_variants
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Floats, Graph, Runtime
from lafz.text.rows import Keys
from lafz.text.scripts import is_word_in

WORDS_A_RUN = 32
WORTH_A_LOOK = 0.01  # a known word less likely than this to be wrong is not read in context
LIKELIER_THAN_NOT = 0.5  # what it takes to flag any doubt but a rare word's

_HIGH_COSINE, _MIDDLING_COSINE = 0.95, 0.75
_LEAST_LOG_ODDS = -3


class Suspicion(Enum):
    RARE = "a rare word"
    MISPLACED = "a common word that does not fit"
    APART = "two words that may be one"


@dataclass(frozen=True)
class Doubt:
    position: int
    candidates: Candidates  # where the typed text or a candidate is two words, a space parts them
    logits: NDArray[np.floating]  # one for each outcome: AS_TYPED, NOT_FOUND, then the candidates
    suspicion: Suspicion = Suspicion.RARE
    always_flagged: bool = False

    def at(self, position: int) -> "Doubt":
        return Doubt(position, self.candidates, self.logits, self.suspicion, self.always_flagged)

    @property
    def end(self) -> int:
        return self.position + 1 + (self.suspicion is Suspicion.APART)

    @cached_property
    def chances(self) -> NDArray[np.float64]:
        return softmax(self.logits)

    @property
    def chance_wrong(self) -> float:
        return float(1 - self.chances[AS_TYPED])

    @property
    def is_worth_a_look(self) -> bool:
        return self.always_flagged or self.chance_wrong >= WORTH_A_LOOK


class DoubtFinder:
    def __init__(
        self, bundle: Bundle, spelling: Spelling, network: Cocnn, lexicon: Lexicon, runtime: Runtime
    ) -> None:
        self._script, self._lexicon = bundle.manifest.script, lexicon
        trusted = np.flatnonzero(lexicon.counts >= spelling.trusted_count)
        self._trusted = {lexicon.words[row] for row in trusted.tolist()}
        self.outliner = Outliner(spelling.sounds)
        self.candidates = CandidateFinder(network, lexicon, self.outliner)
        edit_costs = EditCosts(json.loads(bundle.text(EDIT_RULES)))
        self._describer = Describer(lexicon, self.outliner, edit_costs, spelling.trusted_count)
        self._ranker = RankerGraph(Graph(bundle.path(RANKER), runtime), spelling.features)

    def doubts(self, texts: Sequence[Keys], known: KnownWords) -> list[list[Doubt]]:
        """Each text's, in order. A word is ranked once, however often it occurs."""
        doubtful = [
            key
            for key in dict.fromkeys(chain(*texts))
            if key not in self._trusted and key not in known.forms and is_word_in(key, self._script)
        ]
        listed = [key for key in doubtful if self._lexicon.row(key) != ABSENT]
        weighed = {
            doubt.candidates.typed: doubt
            for doubt in self._weigh(listed, known, self.candidates.find_strongest)
            if not doubt.is_worth_a_look
        }
        suspects = [key for key in doubtful if key not in weighed]
        weighed |= {
            d.candidates.typed: d for d in self._weigh(suspects, known, self.candidates.find)
        }
        return [
            [weighed[key].at(position) for position, key in enumerate(keys) if key in weighed]
            for keys in texts
        ]

    def _weigh(
        self, words: Keys, known: KnownWords, find: Callable[[Keys, KnownWords], Outcomes]
    ) -> Iterator[Doubt]:
        for first in range(0, len(words), WORDS_A_RUN):
            outcomes = find(words[first : first + WORDS_A_RUN], known)
            columns = self._describer.columns(outcomes, known)
            variants = rare_variants(outcomes, columns)
            logits = self._rank(outcomes, as_if_unseen(outcomes, columns, variants))
            always_flagged = variants | (outcomes.rows[outcomes.bounds[:-1]] == ABSENT)
            for span, is_sure in zip(outcomes.spans(), always_flagged.tolist(), strict=True):
                yield Doubt(0, outcomes.candidates(span), logits[span], always_flagged=is_sure)

    def _rank(self, outcomes: Outcomes, columns: Columns) -> Floats:
        """A rare word's CNNvec is dear, so it is computed only where a high cosine could count."""

        def assuming(cosine: float) -> Floats:
            similarities = np.where(np.isnan(outcomes.similarities), cosine, outcomes.similarities)
            return self._ranker.logits({**columns, "similarity": similarities})

        at_best = assuming(_HIGH_COSINE)
        if outcomes.directions is None:
            return at_best
        best = np.maximum.reduceat(at_best, outcomes.bounds[:-1]).repeat(np.diff(outcomes.bounds))
        self.candidates.measure(outcomes, at_best > best + _LEAST_LOG_ODDS)
        return assuming(_MIDDLING_COSINE)
