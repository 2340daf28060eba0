"""Predict the next word, or complete the one being typed."""

import heapq
from collections.abc import Iterable, Sequence
from operator import itemgetter

from lafz.bundles.lexicon import Mark
from lafz.common.slices import runs_of
from lafz.errors import RequestError
from lafz.jobs.job import Slices
from lafz.jobs.next_word.readings import PrefixReader, Reading
from lafz.jobs.next_word.reranker import Reranker
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.next_word.shortlist import Candidates, Query
from lafz.jobs.next_word.strip import Strip
from lafz.jobs.predictions import NextWords
from lafz.runtime.components import Components
from lafz.text.tokens import LONGEST_WORD

Likely = Iterable[tuple[str, float]]  # keys and their probabilities, best first

_TEXTS_PER_RUN = 64
_CONTEXT_WEIGHT = 0.3


class NextWordPredictor:
    def __init__(self, components: Components, reranker: type[Reranker] = Reranker) -> None:
        self._components, self._rerank = components, reranker(components)
        self._complete = self._rerank.shortlister.completer
        self._read, self._strip = PrefixReader(components, self._complete), Strip(components)
        self._lexicon = components.vocabulary.lexicon

    def __call__(self, requests: Sequence[PredictNextRequest]) -> Slices[NextWords]:
        components, model = self._components, self._components.manifest
        for run in runs_of(range(len(requests)), _TEXTS_PER_RUN):
            read, queries = {}, dict[int, Query]()
            for index in run:
                request = requests[index]
                keys = yield from components.keys(request.text)
                try:
                    reading, query = self._query(request, keys)
                except RequestError as error:
                    yield {index: error}
                    continue
                read[index] = keys, reading
                queries |= {index: query} if query else {}
                if request.transliterate or request.known_words:
                    yield None
            found = yield from self._rerank(list(queries.values()))
            scored, answers = dict(zip(queries, found, strict=True)), {}
            for index, (keys, reading) in read.items():
                likely = self._likely(scored.get(index), reading)
                offers = self._strip(requests[index], keys, reading, likely)
                answers[index] = NextWords(model.language, model.name, offers)
            yield answers

    def _query(self, request: PredictNextRequest, keys: list[str]) -> tuple[Reading, Query | None]:
        """Build a request's query. Return None if no word of the lexicon fits the prefix."""
        if len(prefix := request.prefix.strip()) > LONGEST_WORD:
            return Reading(), None
        if not (typed := self._components.tokeniser.normalise(prefix)):
            return Reading(), Query(keys, top_k=request.top_k)
        reading = self._read(typed, request)
        spans = self._complete(reading.beginnings, reading.words)
        return reading, Query(keys, spans, request.top_k) if spans.size else None

    def _likely(self, found: Candidates | None, reading: Reading) -> Likely:
        """Merge the network's candidates with the reading's own words.

        Few candidates are ever offered, so each one's key is read only when its turn comes.
        """
        rows = found.words() if found else ()
        if not (reading.others or reading.spellings):
            return self._sound_words(rows, 1)
        prefix_probability = found.query.prefix_probability if found else 0.0
        total = prefix_probability + sum(other.probability for other in reading.others.values())
        by_row, share = dict(rows), prefix_probability / (total or 1)
        own: dict[str, float] = {}
        for key in (*reading.spellings, *reading.others):
            if (row := self._lexicon.row(key)) in by_row:
                own.update(self._sound_words([(row, by_row.pop(row))], share))
        for key, other in reading.others.items():
            own[key] = own.get(key, 0) + other.probability / total
        ranked = sorted((own | _tempered(own, reading)).items(), key=itemgetter(1), reverse=True)
        rest = self._sound_words(by_row.items(), share)
        return heapq.merge(ranked, rest, key=itemgetter(1), reverse=True)

    def _sound_words(self, rows: Iterable[tuple[int, float]], share: float) -> Likely:
        words, marks = self._lexicon.words, self._lexicon.marks
        for row, probability in rows:
            if not marks.item(row) & Mark.MISSPELT:
                yield words[row], share * probability


def _tempered(probabilities: dict[str, float], reading: Reading) -> dict[str, float]:
    """Soften the probabilities. The network is overconfident about a rare spelling's context."""
    spelt = {key: probabilities[key] for key in reading.spellings if key in probabilities}
    mixed = {
        k: c**_CONTEXT_WEIGHT * reading.spellings[k] ** (1 - _CONTEXT_WEIGHT)
        for k, c in spelt.items()
    }
    scale = sum(spelt.values()) / (sum(mixed.values()) or 1)
    return {key: scale * weight for key, weight in mixed.items()}
