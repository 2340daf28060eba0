"""Gather the words that a suspect word may stand for: by phonetic key, and by CNNvec."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats
from lafz.bundles.lexicon import Mark
from lafz.jobs.spelling.known_words import KnownWords
from lafz.jobs.spelling.phonetic import PhoneticEncoder
from lafz.jobs.spelling.schema import Search
from lafz.jobs.spelling.similar_words import SimilarWords
from lafz.jobs.spelling.suspects import FIRST_CANDIDATE, Candidates
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_BY_COSINE = 8
_LEAST_LOG_SHARE = -1.5  # of the typed word's count, for a word that is one edit from it


@dataclass(frozen=True)
class Hypotheses:
    """Of several suspect words, end to end. The first two of each have the word as typed."""

    keys: list[str]
    rows: NDArray[np.intp]  # of the lexicon
    bounds: NDArray[np.intp]
    typed: NDArray[np.intp]  # for each hypothesis, the place of its word's AS_TYPED
    similarities: Floats  # filled in by `CandidateFinder.measure`
    directions: Floats | None  # of each suspect word's CNNvec

    def spans(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds.tolist())]

    def candidates(self, span: slice) -> Candidates:
        own = slice(span.start + FIRST_CANDIDATE, span.stop)
        return Candidates(self.keys[span.start], self.keys[own], self.similarities[own])


class CandidateFinder:
    def __init__(self, components: Components, encoder: PhoneticEncoder, search: Search) -> None:
        vocabulary = components.vocabulary
        self._directions, self._nearest = components.word_encoder.directions, components.nearest
        self._lexicon, self._top_rows = vocabulary.lexicon, vocabulary.rows[: vocabulary.top_size]
        self._is_top = np.append(vocabulary.of_rows[:-1] < vocabulary.top_size, False)
        self._is_misspelt = self._lexicon.marked(Mark.MISSPELT)
        self._similar_words = SimilarWords(self._lexicon, encoder, components.indexes, search)
        self._least_promise = _LEAST_LOG_SHARE - search.edit_cost

    def find(self, typed: Keys, known: KnownWords) -> Hypotheses:
        """With the cosines of the top words, whose CNNvecs are at hand."""
        directions = self._directions(typed)
        rows = self._lexicon.rows(typed)
        by_sound = self._similar_words(typed, np.full(len(typed), -np.inf))
        by_cosine = self._top_rows[self._nearest(directions, _BY_COSINE)[0]].tolist()
        alike = [
            [
                other
                for other in dict.fromkeys(some + more)
                if other != row and not self._is_misspelt[other]
            ]
            for row, some, more in zip(rows.tolist(), by_sound, by_cosine, strict=True)
        ]
        hypotheses = self._hypotheses(typed, rows, alike, known, directions)
        self.measure(hypotheses, self._is_top[hypotheses.rows])
        return hypotheses

    def find_strongest(self, typed: Keys, known: KnownWords) -> Hypotheses:
        """Only those that are common and near enough to outweigh a word, and with no cosines."""
        rows = self._lexicon.rows(typed)
        floors = np.log1p(self._lexicon.counts[rows]) + self._least_promise
        return self._hypotheses(typed, rows, self._similar_words(typed, floors), known, None)

    def _hypotheses(
        self,
        typed: Keys,
        typed_rows: NDArray[np.intp],
        alike: list[list[int]],
        known: KnownWords,
        directions: Floats | None,
    ) -> Hypotheses:
        lexicon = self._lexicon
        keys: list[str] = []
        rows: list[int] = []
        bounds = [0]
        for key, row, others in zip(typed, typed_rows.tolist(), alike, strict=True):
            words = [key] * FIRST_CANDIDATE + [lexicon.words[other] for other in others]
            own = [word for word in known.near(key) if word not in words]
            keys += words + own
            rows += [row] * FIRST_CANDIDATE + others + [lexicon.row(word) for word in own]
            bounds.append(len(keys))
        firsts = np.repeat(bounds[:-1], np.diff(bounds))
        is_typed = np.arange(len(keys)) - firsts < FIRST_CANDIDATE
        similarities = np.where(is_typed, np.float32(1), np.float32("nan"))
        return Hypotheses(keys, np.array(rows), np.array(bounds), firsts, similarities, directions)

    def measure(self, hypotheses: Hypotheses, wanted: NDArray[np.bool_] | bool = True) -> None:
        assert hypotheses.directions is not None
        places = np.flatnonzero(np.isnan(hypotheses.similarities) & wanted)
        others = self._directions([hypotheses.keys[at] for at in places.tolist()])
        own = hypotheses.directions[hypotheses.bounds.searchsorted(places, "right") - 1]
        hypotheses.similarities[places] = (own * others).sum(1).clip(-1, 1)

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The cosine of each pair's CNNvecs."""
        directions = self._directions([key for pair in pairs for key in pair])
        return list((directions[::2] * directions[1::2]).sum(1).clip(-1, 1).tolist())

    def nearest(self, typed: str, known: KnownWords, count: int) -> Candidates:
        """The paper's corrector: top words by cosine alone, best first. Known words join them."""
        own, words = known.near(typed), self._lexicon.words
        (ids,), (cosines,) = self._nearest(self._directions([typed]), count + 1)
        found = {
            words[row]: cosine
            for row, cosine in zip(self._top_rows[ids], cosines, strict=True)
            if not self._is_misspelt[row]
        }
        found.update(zip(own, self.similarities([(typed, key) for key in own]), strict=True))
        found.pop(typed, None)
        keys = sorted(found, key=lambda key: -found[key])[:count]
        return Candidates(typed, keys, np.clip([found[key] for key in keys], -1, 1))
