"""Revise the network's probabilities of the shortlisted words. Others keep their proportions."""

from collections.abc import Sequence

from lafz.common.arrays import Floats
from lafz.common.slices import Steps
from lafz.jobs.next_word.schema import NEXT_WORD_RANKER, NextWordConfig
from lafz.jobs.next_word.shortlist import Candidates, Query, Shortlister
from lafz.runtime.components import Components


class Reranker:
    def __init__(self, components: Components) -> None:
        config = components.bundle.config(NextWordConfig)
        self.shortlister = Shortlister(components, config)
        self._ranker = components.ranker(NEXT_WORD_RANKER, config.features, self.shortlister.names)

    def __call__(self, queries: Sequence[Query]) -> Steps[list[Candidates]]:
        """Return each query's candidates, the likeliest first."""
        found: dict[int, Candidates] = {}
        for shortlists in (yield from self.shortlister(queries)):
            shortlists.revise(self.logits(shortlists.features))
            found.update(zip(shortlists.indices, shortlists.candidates, strict=True))
        return [found[index] for index in range(len(queries))]

    def logits(self, features: Floats) -> Floats:
        return self._ranker(features)
