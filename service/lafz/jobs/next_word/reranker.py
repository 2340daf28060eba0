"""Revise the network's chances of the shortlisted words. All others keep their proportions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lafz.jobs.next_word.completions import Chances
from lafz.jobs.next_word.features import Shortlister
from lafz.jobs.next_word.network_scorer import Candidates, Query
from lafz.jobs.next_word.schema import NEXT_WORD_RANKER, NextWordConfig
from lafz.runtime.components import Components


class Reranker:
    def __init__(self, components: Components) -> None:
        config = components.bundle.config(NextWordConfig)
        self._shortlister = Shortlister(components, config)
        self._ranker = components.ranker(NEXT_WORD_RANKER, config.features)
        self.completer = self._shortlister.completer

    def __call__(self, queries: Sequence[Query]) -> Candidates:
        listed = self._shortlister(queries)
        candidates, rests = listed.candidates, slice(len(listed.places), None)
        # Logits near log chances fit a float64 with no shift.
        weights = np.exp(self._ranker.logits(listed.columns), dtype=float) * listed.weights
        revised: Chances = weights / np.bincount(listed.owners, weights)[listed.owners]
        gains = revised[rests] / listed.chances[rests]
        chances = candidates.chances * gains[candidates.owners]
        chances[listed.places] = revised[: len(listed.places)]
        return replace(candidates, chances=chances)
