"""Gather the words that a suspect word may stand for: by phonetic key, and by CNNvec."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.common.arrays import Floats, Ids
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.candidates.similar_words import SimilarWords
from lafz.jobs.spelling.schema import Search
from lafz.jobs.spelling.suspects import FIRST_CANDIDATE, Candidates
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_BY_COSINE = 8
_MIN_LOG_SHARE = -1.5  # of the typed word's count, for a word that is one edit from it


class Hypotheses(NamedTuple):
    """The hypotheses of several suspect words, end to end. Each word's first two are itself."""

    keys: list[str]
    rows: Ids  # indices into the lexicon
    bounds: list[int]
    similarities: Floats  # filled in by `CandidateFinder.measure`
    directions: Floats | None  # each suspect word's CNNvec, at unit length

    @property
    def typed(self) -> list[str]:
        return [self.keys[index] for index in self.bounds[:-1]]

    @property
    def sizes(self) -> list[int]:
        return [end - start for start, end in pairwise(self.bounds)]

    def spans(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds)]

    def candidates(self, span: slice) -> Candidates:
        candidates = slice(span.start + FIRST_CANDIDATE, span.stop)
        return Candidates(
            self.keys[span.start], self.keys[candidates], self.similarities[candidates]
        )


class CandidateFinder:
    def __init__(self, components: Components, encoder: PhoneticEncoder, search: Search) -> None:
        vocabulary = components.vocabulary
        self._directions, self._nearest = components.word_encoder.directions, components.nearest
        self._lexicon = vocabulary.lexicon
        self._is_top = np.zeros(len(self._lexicon.marks), bool)
        self._is_top[vocabulary.top_rows], self._is_top[ABSENT] = True, False
        self._similar_words = SimilarWords(self._lexicon, encoder, components.indexes, search)
        self._least_promise = _MIN_LOG_SHARE - search.edit_cost

    def find(self, typed: Keys, known: KnownWords) -> Hypotheses:
        """Find each word's candidates.

        Cosines are filled in for top words, which have stored CNNvecs.
        """
        directions = self._directions(typed)
        rows = list(map(self._lexicon.row, typed))
        by_sound = self._similar_words(typed, [-math.inf] * len(typed))
        by_cosine = self._nearest(directions, _BY_COSINE).tolist()
        alike = [
            found + [other for other in self._sound(more) if other != row and other not in found]
            for row, found, more in zip(rows, by_sound, by_cosine, strict=True)
        ]
        hypotheses = self._hypotheses(typed, rows, alike, known, directions)
        self.measure(hypotheses, self._is_top[hypotheses.rows])
        return hypotheses

    def find_strongest(self, typed: Keys, known: KnownWords) -> Hypotheses:
        """Find only the candidates that are common and near enough to outweigh the typed word."""
        rows, counts = list(map(self._lexicon.row, typed)), self._lexicon.counts
        floors = [math.log1p(counts.item(row)) + self._least_promise for row in rows]
        return self._hypotheses(typed, rows, self._similar_words(typed, floors), known, None)

    def _hypotheses(
        self,
        typed: Keys,
        typed_rows: list[int],
        alike: list[list[int]],
        known: KnownWords,
        directions: Floats | None,
    ) -> Hypotheses:
        lexicon = self._lexicon
        keys: list[str] = []
        rows: list[int] = []
        bounds, similarities = [0], list[float]()
        for key, row, others in zip(typed, typed_rows, alike, strict=True):
            words = [key] * FIRST_CANDIDATE + [lexicon.words[other] for other in others]
            known_nearby = [word for word in known.near(key) if word not in words]
            keys += words + known_nearby
            rows += [row] * FIRST_CANDIDATE + others + [lexicon.row(word) for word in known_nearby]
            similarities += [1] * FIRST_CANDIDATE + [math.nan] * (len(others) + len(known_nearby))
            bounds.append(len(keys))
        return Hypotheses(keys, np.array(rows), bounds, np.array(similarities, "f"), directions)

    def _sound(self, rows: list[int]) -> list[int]:
        return [row for row in rows if not self._lexicon.marks.item(row) & Mark.MISSPELT]

    def measure(self, hypotheses: Hypotheses, wanted: NDArray[np.bool_] | bool = True) -> None:
        assert hypotheses.directions is not None
        (indices,) = (np.isnan(hypotheses.similarities) & wanted).nonzero()
        if not len(indices):
            return
        others = self._directions([hypotheses.keys[index] for index in indices.tolist()])
        typed_directions = hypotheses.directions[
            np.searchsorted(hypotheses.bounds, indices, "right") - 1
        ]
        hypotheses.similarities[indices] = (typed_directions * others).sum(1).clip(-1, 1)

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return the cosine of each pair's CNNvecs."""
        if not pairs:
            return []
        directions = self._directions([key for pair in pairs for key in pair])
        return list((directions[::2] * directions[1::2]).sum(1).clip(-1, 1).tolist())

    def nearest(self, typed: str, known: KnownWords, count: int) -> Candidates:
        """Rank the top words and the known words by cosine alone, as the paper's corrector does."""
        (rows,) = self._nearest(self._directions([typed]), count + 1).tolist()
        words = [*map(self._lexicon.words.__getitem__, self._sound(rows)), *known.near(typed)]
        found = dict(zip(words, self.similarities([(typed, key) for key in words]), strict=True))
        found.pop(typed, None)
        keys = sorted(found, key=lambda key: -found[key])[:count]
        return Candidates(typed, keys, np.array([found[key] for key in keys], np.float32))
