"""Gather the words that a doubtful word may stand for: by outline, and by CNNvec."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.jobs.arrays import best_first
from lafz.jobs.spelling.lookalikes import Lookalikes
from lafz.jobs.spelling.outlines import OutlineIndex, Outliner
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Floats
from lafz.runtime.nearest import unit
from lafz.text.rows import Keys

# The outcomes of a doubtful word, in the order of the ranker's rows.
AS_TYPED = 0
NOT_FOUND = 1  # it is wrong, and the word that was meant is not among the candidates
FIRST_CANDIDATE = 2

_BY_COSINE = 8
_FROM_KNOWN_WORDS = 4
_LEAST_PROMISE = -4.0  # of a lookalike, against the typed word's own log count


@dataclass(frozen=True)
class Candidates:
    typed: str
    keys: list[str]
    similarities: Floats  # NaN where none has been needed yet


@dataclass(frozen=True)
class Outcomes:
    """Of several doubtful words, end to end. The first two of each have the word as typed."""

    keys: list[str]
    rows: NDArray[np.intp]  # of the lexicon
    bounds: NDArray[np.intp]
    typed: NDArray[np.intp]  # for each outcome, the place of its word's AS_TYPED
    similarities: Floats  # filled in by `CandidateFinder.measure`
    directions: Floats | None  # of each doubtful word's CNNvec

    def spans(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds.tolist())]

    def candidates(self, span: slice) -> Candidates:
        own = slice(span.start + FIRST_CANDIDATE, span.stop)
        return Candidates(self.keys[span.start], self.keys[own], self.similarities[own])


class KnownWords:
    """A caller's own words: each key, and the form in which to give it back."""

    def __init__(self, forms: Mapping[str, str], outliner: Outliner) -> None:
        self.forms, self.keys = forms, list(forms)
        self._index = OutlineIndex(self.keys, outliner) if forms else None

    def near(self, typed: str) -> list[str]:
        if self._index is None:
            return []
        keys = [self.keys[place] for place in np.unique(self._index.near([typed])[1])]
        distances = cdist([typed], keys, scorer=OSA.distance, dtype=np.int32)[0]
        return [keys[i] for i in best_first(-distances, _FROM_KNOWN_WORDS)]


class CandidateFinder:
    def __init__(self, network: Cocnn, lexicon: Lexicon, outliner: Outliner) -> None:
        self._network, self._lexicon = network, lexicon
        self._lookalikes = Lookalikes(lexicon, outliner)
        self._top_rows = rows = lexicon.rows(network.top_words)
        self._is_top = np.zeros(len(lexicon.counts), bool)
        self._is_top[rows[rows != ABSENT]] = True
        self._nearest = network.nearest_among(np.flatnonzero(rows != ABSENT))

    def find(self, typed: Keys, known: KnownWords) -> Outcomes:
        """With the cosines of the top words, whose CNNvecs are at hand."""
        cnnvecs = self._network.cnnvecs(typed)
        by_cosine = self._top_rows[self._nearest(cnnvecs, _BY_COSINE)[0]].tolist()
        rows = self._lexicon.rows(typed)
        by_outline = self._lookalikes(typed, np.full(len(typed), -np.inf))
        alike = [
            [other for other in dict.fromkeys(some + more) if other != row]
            for row, some, more in zip(rows.tolist(), by_outline, by_cosine, strict=True)
        ]
        outcomes = self._outcomes(typed, rows, alike, known, unit(cnnvecs))
        self.measure(outcomes, self._is_top[outcomes.rows])
        return outcomes

    def find_strongest(self, typed: Keys, known: KnownWords) -> Outcomes:
        """Only those that are common and near enough to outweigh a word, and with no cosines."""
        rows = self._lexicon.rows(typed)
        floors = np.log1p(self._lexicon.counts[rows]) + _LEAST_PROMISE
        return self._outcomes(typed, rows, self._lookalikes(typed, floors), known, None)

    def _outcomes(
        self,
        typed: Keys,
        typed_rows: NDArray[np.intp],
        alike: list[list[int]],
        known: KnownWords,
        directions: Floats | None,
    ) -> Outcomes:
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
        return Outcomes(keys, np.array(rows), np.array(bounds), firsts, similarities, directions)

    def measure(self, outcomes: Outcomes, wanted: NDArray[np.bool_] | bool = True) -> None:
        assert outcomes.directions is not None
        places = np.flatnonzero(np.isnan(outcomes.similarities) & wanted)
        others = unit(self._network.cnnvecs([outcomes.keys[at] for at in places.tolist()]))
        own = outcomes.directions[outcomes.bounds.searchsorted(places, "right") - 1]
        outcomes.similarities[places] = (own * others).sum(1).clip(-1, 1)

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The cosine of each pair's CNNvecs."""
        directions = unit(self._network.cnnvecs([key for pair in pairs for key in pair]))
        return list((directions[::2] * directions[1::2]).sum(1).clip(-1, 1).tolist())

    def nearest(self, typed: str, known: KnownWords, count: int) -> Candidates:
        """The paper's corrector: top words by cosine alone, best first. Known words join them."""
        own, words = known.near(typed), self._lexicon.words
        (ids,), (cosines,) = self._nearest(self._network.cnnvecs([typed]), count + 1)
        found = {
            words[row]: cosine for row, cosine in zip(self._top_rows[ids], cosines, strict=True)
        }
        found.update(zip(own, self.similarities([(typed, key) for key in own]), strict=True))
        found.pop(typed, None)
        keys = sorted(found, key=lambda key: -found[key])[:count]
        return Candidates(typed, keys, np.clip([found[key] for key in keys], -1, 1))
