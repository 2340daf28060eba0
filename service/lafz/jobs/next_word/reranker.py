"""Revise the network's chances of the shortlisted words. All others keep their proportions."""

from collections.abc import Sequence

import numpy as np

from lafz.jobs.next_word.features import Shortlister
from lafz.jobs.next_word.network_scorer import Candidates, Query
from lafz.jobs.next_word.schema import NEXT_WORD_RANKER, NextWordConfig
from lafz.runtime.components import Components


class Reranker:
    def __init__(self, components: Components) -> None:
        config = components.bundle.config(NextWordConfig)
        self._shortlister = Shortlister(components, config)
        self._ranker = components.ranker(NEXT_WORD_RANKER, config.features)
        self._inputs = np.array(list(map(self._shortlister.names.index, config.features)))
        self.completer = self._shortlister.completer

    def __call__(self, queries: Sequence[Query]) -> list[Candidates]:
        shortlists, start = self._shortlister(queries), 0
        features = np.concatenate([listed.features for listed in shortlists], 1)[self._inputs]
        # Logits near log chances fit a float64 with no shift.
        odds = np.exp(self._ranker.logits_of_rows(features.T), dtype=float)
        for candidates, _, weights, rest in shortlists:
            revised = odds[start : (start := start + len(weights))] * weights
            revised /= revised.sum()
            chances = candidates.chances
            chances *= revised[-1] / rest
            chances[candidates.is_listed] = revised[:-1]
        return [listed.candidates for listed in shortlists]
