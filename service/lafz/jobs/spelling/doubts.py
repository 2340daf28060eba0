"""Weigh, for each rare word of a text, keeping it against each candidate. No context is read."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.bundles.manifest import EDIT_RULES, RANKER, Spelling
from lafz.jobs.arrays import softmax
from lafz.jobs.ranking import RankerGraph
from lafz.jobs.spelling.candidates import CandidateFinder, Candidates, KnownWords
from lafz.jobs.spelling.features import AS_TYPED, Describer
from lafz.jobs.spelling.outlines import Outliner
from lafz.jobs.spelling.variants import as_if_unseen, is_rare_variant
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Graph, Runtime
from lafz.text.rows import Keys
from lafz.text.scripts import is_word_in

WORDS_A_RUN = 64  # each needs a row of cosines as long as the top list
WORTH_A_LOOK = 0.01  # a known word less likely than this to be wrong is not read in context
LIKELIER_THAN_NOT = 0.5  # what it takes to flag any doubt but a rare word's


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

    @property
    def end(self) -> int:
        return self.position + 1 + (self.suspicion is Suspicion.APART)

    @property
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
        self._script, self._spelling, self._lexicon = bundle.manifest.script, spelling, lexicon
        self.outliner = Outliner(spelling.sounds)
        self.candidates = CandidateFinder(network, lexicon, self.outliner)
        error_models = json.loads(bundle.text(EDIT_RULES))
        self._describer = Describer(lexicon, self.outliner, error_models, spelling.trusted_count)
        self._ranker = RankerGraph(Graph(bundle.path(RANKER), runtime), spelling.features)

    def doubts(self, keys: Keys, known: KnownWords) -> Iterator[Doubt]:
        """In no particular order. A word is ranked once, however often it occurs."""
        positions = defaultdict(list)
        for position, key in enumerate(keys):
            positions[key].append(position)
        doubtful = [
            key
            for key in positions
            if key not in known.forms
            and self._lexicon.count(key) < self._spelling.trusted_count
            and is_word_in(key, self._script)
        ]
        for first in range(0, len(doubtful), WORDS_A_RUN):
            for candidates in self.candidates.find(doubtful[first : first + WORDS_A_RUN], known):
                columns = self._describer.columns(candidates, known)
                is_variant = is_rare_variant(columns)
                logits = self._ranker.logits(as_if_unseen(columns) if is_variant else columns)
                always_flagged = is_variant or self._lexicon.row(candidates.typed) == ABSENT
                for position in positions[candidates.typed]:
                    yield Doubt(position, candidates, logits, always_flagged=always_flagged)
