"""Weigh, for each doubtful word of a text, keeping it against each candidate."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.bundles.manifest import EDIT_RULES, RANKER, Spelling
from lafz.jobs.arrays import best_first, softmax
from lafz.jobs.spelling.candidates import CandidateFinder, Candidates, KnownWords
from lafz.jobs.spelling.context import ContextReader
from lafz.jobs.spelling.features import AS_TYPED, FIRST_CANDIDATE, NOT_FOUND, Describer, stack
from lafz.jobs.spelling.outlines import Outliner
from lafz.jobs.spelling.variants import as_if_unseen, is_rare_variant
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Floats, Graph, Runtime
from lafz.text.rows import Keys
from lafz.text.scripts import is_word_in

WORDS_A_RUN = 64  # each needs a row of cosines as long as the top list
_WORTH_A_LOOK = 0.01  # a known word less likely than this to be wrong is not read in context
_CANDIDATES_IN_CONTEXT = 5


@dataclass(frozen=True)
class Doubt:
    position: int
    candidates: Candidates
    always_flagged: bool
    logits: Floats  # one for each outcome: AS_TYPED, NOT_FOUND, then the candidates
    fit: NDArray[np.float64]  # each outcome's, with the words before and the words after

    def chances(self, context_weights: Sequence[float]) -> NDArray[np.float64]:
        return softmax(self.logits + self.fit @ np.array(context_weights))


class DoubtFinder:
    def __init__(
        self, bundle: Bundle, spelling: Spelling, network: Cocnn, lexicon: Lexicon, runtime: Runtime
    ) -> None:
        self._script, self._spelling, self._lexicon = bundle.manifest.script, spelling, lexicon
        self.outliner = Outliner(spelling.sounds)
        self.candidates = CandidateFinder(network, lexicon, self.outliner)
        error_models = json.loads(bundle.text(EDIT_RULES))
        self._describer = Describer(lexicon, self.outliner, error_models, spelling.trusted_count)
        self._ranker = Graph(bundle.path(RANKER), runtime)
        self._context = ContextReader(network)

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
                columns = as_if_unseen(columns) if is_variant else columns
                logits = self._ranker(features=stack(columns, self._spelling.features))
                always_flagged = is_variant or self._lexicon.row(candidates.typed) == ABSENT
                if always_flagged or 1 - softmax(logits)[AS_TYPED] >= _WORTH_A_LOOK:
                    for position in positions[candidates.typed]:
                        fit = self._fit(keys, position, candidates, logits)
                        yield Doubt(position, candidates, always_flagged, logits, fit)

    def _fit(
        self, keys: Keys, position: int, candidates: Candidates, logits: Floats
    ) -> NDArray[np.float64]:
        best = best_first(logits[FIRST_CANDIDATE:], _CANDIDATES_IN_CONTEXT)
        choices = [candidates.typed, *(candidates.keys[i] for i in best)]
        read = self._context.fit(keys, position, choices)
        # Candidates that were not read get the worst fit, so they gain on none that was.
        fit = np.tile(read.min(0), (len(logits), 1))
        fit[[AS_TYPED, NOT_FOUND]] = read[0]
        fit[FIRST_CANDIDATE + best] = read[1:]
        return fit
