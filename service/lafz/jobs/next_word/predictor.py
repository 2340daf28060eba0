"""Predict the next word, or complete the one being typed."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from lafz.bundles.lexicon import Mark
from lafz.jobs.job import Slices
from lafz.jobs.next_word.completions import Completer
from lafz.jobs.next_word.network_scorer import Candidates, Query
from lafz.jobs.next_word.reranker import Reranker
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.predictions import NextWords, Prediction
from lafz.runtime.components import Components
from lafz.slices import Steps, runs_of
from lafz.text.forms import match_capitals
from lafz.text.tokens import LONGEST_WORD, keys_of

_TEXTS_A_RUN = 64


class Scorer(Protocol):
    completer: Completer

    def __call__(self, queries: Sequence[Query]) -> Candidates: ...


class NextWordPredictor:
    def __init__(
        self, components: Components, scorer: Callable[[Components], Scorer] = Reranker
    ) -> None:
        self._components, self._scorer = components, scorer(components)
        self._lexicon = lexicon = components.vocabulary.lexicon
        self._is_offensive = np.zeros(len(lexicon.counts), bool)
        self._is_offensive[lexicon.rows(lexicon.offensive)] = True
        self._is_sound = ~lexicon.marked(Mark.MISSPELT)

    def __call__(self, requests: Sequence[PredictNextRequest]) -> Slices[NextWords]:
        for run in runs_of(range(len(requests)), _TEXTS_A_RUN):
            queries = {}
            for at in run:
                if query := (yield from self._query(requests[at])):
                    queries[at] = query
            found = self._best(list(queries.values()), [requests[at] for at in queries])
            offers, model = dict(zip(queries, found, strict=True)), self._components.manifest
            yield {at: NextWords(model.language, model.name, offers.get(at, [])) for at in run}

    def _query(self, request: PredictNextRequest) -> Steps[Query | None]:
        """None if no word begins with the prefix."""
        if len(prefix := request.prefix.strip()) > LONGEST_WORD:
            return None
        typed, completions = self._components.tokeniser.normalise(prefix), None
        if typed and not (completions := self._scorer.completer(typed)):
            return None
        tokens = yield from self._components.tokens(request.text)
        return Query(keys_of(tokens), completions, request.top_k)

    def _best(
        self, queries: Sequence[Query], requests: Sequence[PredictNextRequest]
    ) -> list[list[Prediction]]:
        if not queries:
            return []
        found = self._scorer(queries)
        allowed = np.array([request.allow_offensive for request in requests])
        order = np.lexsort((-found.chances, found.owners))
        is_decent = allowed[found.owners] | ~self._is_offensive[found.rows]
        order = order[(is_decent & self._is_sound[found.rows])[order]]
        bounds = found.owners[order].searchsorted(np.arange(len(requests) + 1)).tolist()
        rows, chances = found.rows[order].tolist(), found.chances[order].tolist()
        words, display = self._lexicon.words, self._lexicon.display
        return [
            [
                Prediction(
                    match_capitals(display(words[rows[i]]), asked.prefix.strip()), chances[i]
                )
                for i in range(start, end)[: asked.top_k]
            ]
            for asked, start, end in zip(requests, bounds, bounds[1:], strict=False)
        ]
