"""Weigh a text's suspects in their context."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import log_softmax
from lafz.common.slices import Steps, runs_of
from lafz.jobs.spelling.budget import Budget
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.context.features import NAMES, ContextFeatures
from lafz.jobs.spelling.context.token_ids import Passage, read_passage
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import CONTEXT_RANKER, SpellingConfig
from lafz.jobs.spelling.suspects import AS_TYPED, Suspect, Suspicion
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_SUSPECTS_PER_RUN = 16
_PRIOR = NAMES.index("prior")


class ContextReranker:
    def __init__(self, components: Components, rules: Rules) -> None:
        config = components.bundle.config(SpellingConfig)
        self._features, self._calibration = ContextFeatures(components, rules), config.calibration
        self._ranker = components.ranker(CONTEXT_RANKER, config.context_features, NAMES)
        self._components = components
        self._run_size = components.runtime.run_size(_SUSPECTS_PER_RUN)

    def __call__(
        self, texts: Sequence[tuple[Keys, Sequence[Suspect]]], known: KnownWords, budget: Budget
    ) -> Steps[list[list[Suspect]]]:
        """Each text comes with its rare words. The suspects of short texts share each run."""
        passages: list[Passage] = []
        waiting: list[tuple[int, Suspect]] = []
        unread = []
        for index, (keys, rare) in enumerate(texts):
            passages.append(passage := (yield from read_passage(self._components, keys)))
            suspects = yield from self._features.suspects(passage, rare, known)
            within = budget.to_read_in_context(suspects)
            waiting += [(index, suspect) for suspect in within]
            unread.append(
                [one for one in suspects[len(within) :] if one.suspicion is Suspicion.RARE_WORD]
                + [one for one in rare if one.suspicion is Suspicion.LISTED]
            )
        reranked: list[list[Suspect]] = [[] for _ in texts]
        for run in runs_of(waiting, self._run_size):
            by_text = groupby(run, itemgetter(0))
            listed = self._features([(passages[i], [one for _, one in own]) for i, own in by_text])
            gains = self._ranker(listed.features) - listed.features[:, _PRIOR]
            for (index, suspect), span, hypotheses in zip(
                run, listed.spans, listed.listed(), strict=True
            ):
                own_gains = gains[span]
                if not passages[index].is_one_word:
                    own_gains[AS_TYPED] -= self._calibration.get(suspect.suspicion.value, 0)
                reranked[index].append(revised(suspect, hypotheses, own_gains[:-1], own_gains[-1]))
            yield
        return [read + others for read, others in zip(reranked, unread, strict=True)]


def revised(suspect: Suspect, listed: list[int], gains: NDArray[Any], of_rest: float) -> Suspect:
    """Revise a suspect's probabilities.

    `gains` are in log-odds, one for each `listed` hypothesis.
    """
    all_gains = np.full(len(suspect.log_probabilities), of_rest, float)
    all_gains[listed] = gains
    return suspect._replace(log_probabilities=log_softmax(suspect.log_probabilities + all_gains))
