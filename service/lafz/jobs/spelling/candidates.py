"""Gather the words that a doubtful word may stand for: by outline, and by CNNvec."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.jobs.arrays import best_first
from lafz.jobs.spelling.outlines import OutlineIndex, Outliner
from lafz.runtime.cocnn import Cocnn
from lafz.runtime.graphs import Floats
from lafz.text.rows import Keys

_BY_OUTLINE = 24
_BY_COSINE = 8
_FROM_KNOWN_WORDS = 4
_EDIT_COST = 2.5  # in the first rough ranking, against the log of a word's count
_SIGHTINGS_TO_OFFER = 2  # a word seen once, and in no word list, is as likely a typo itself


@dataclass(frozen=True)
class Candidates:
    typed: str
    keys: list[str]
    similarities: Floats


class KnownWords:
    """A caller's own words: each key, and the form in which to give it back."""

    def __init__(self, forms: Mapping[str, str], outliner: Outliner) -> None:
        self.forms, self.keys = forms, list(forms)
        self._index = OutlineIndex(self.keys, outliner)

    def near(self, typed: str) -> list[str]:
        if not self.keys:
            return []
        keys = [self.keys[place] for place in self._index.near(typed)]
        return [keys[i] for i in best_first(-_distances(typed, keys), _FROM_KNOWN_WORDS)]


class CandidateFinder:
    def __init__(self, network: Cocnn, lexicon: Lexicon, outliner: Outliner) -> None:
        self._network = network
        in_a_list = (lexicon.per_billion > 0) | (lexicon.listed > 0)
        rows = np.flatnonzero((lexicon.counts >= _SIGHTINGS_TO_OFFER) | in_a_list)
        rows = rows[np.argsort(-lexicon.counts[rows], kind="stable")]
        self._words = [lexicon.words[row] for row in rows]
        self._log_counts = np.log1p(lexicon.counts[rows])
        self._index = OutlineIndex(self._words, outliner)
        ids = np.flatnonzero(lexicon.rows(network.top_words) != ABSENT)
        self._top_words = [network.top_words[i] for i in ids]
        self._top_directions = _unit(network.top_cnnvecs[ids])

    def find(self, typed: Keys, known: KnownWords) -> list[Candidates]:
        directions = _unit(self._network.cnnvecs(typed))
        gathered = [
            self._gather(key, cosines, known)
            for key, cosines in zip(typed, directions @ self._top_directions.T, strict=True)
        ]
        others = _unit(self._network.cnnvecs([key for keys in gathered for key in keys]))
        groups = np.split(others, np.cumsum([len(keys) for keys in gathered])[:-1])
        return [
            Candidates(key, keys, np.clip(group @ direction, -1, 1))
            for key, keys, group, direction in zip(typed, gathered, groups, directions, strict=True)
        ]

    def compared(self, typed: str, keys: list[str]) -> Candidates:
        directions = _unit(self._network.cnnvecs([typed, *keys]))
        return Candidates(typed, keys, np.clip(directions[1:] @ directions[0], -1, 1))

    def nearest(self, typed: str, known: KnownWords, count: int) -> Candidates:
        """The paper's corrector: top words by cosine alone, best first. Known words join them."""
        own = known.near(typed)
        directions = _unit(self._network.cnnvecs([typed, *own]))
        cosines = self._top_directions @ directions[0]
        found = {self._top_words[i]: cosines[i] for i in best_first(cosines, count + 1)}
        found.update(zip(own, directions[1:] @ directions[0], strict=True))
        found.pop(typed, None)
        keys = sorted(found, key=lambda key: -found[key])[:count]
        return Candidates(typed, keys, np.clip([found[key] for key in keys], -1, 1))

    def _gather(self, typed: str, cosines: Floats, known: KnownWords) -> list[str]:
        places = self._index.near(typed)
        alike = [self._words[place] for place in places.tolist()]
        promise = self._log_counts[places] - _EDIT_COST * _distances(typed, alike)
        keys = [
            *(alike[i] for i in best_first(promise, _BY_OUTLINE)),
            *(self._top_words[i] for i in best_first(cosines, _BY_COSINE)),
            *known.near(typed),
        ]
        return [key for key in dict.fromkeys(keys) if key != typed]


def _distances(typed: str, keys: Sequence[str]) -> NDArray[np.int32]:
    distances: NDArray[np.int32] = cdist([typed], keys, scorer=OSA.distance, dtype=np.int32)[0]
    return distances


def _unit(vectors: Floats) -> Floats:
    directions: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return directions
