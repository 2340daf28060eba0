"""Choose, of the hundreds of words with a like phonetic key, the few that are worth ranking."""

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from lafz.arrays import distinct
from lafz.bundles.lexicon import Lexicon, Mark
from lafz.bundles.word_list import Arrays
from lafz.jobs.spelling.phonetic import PhoneticEncoder, PhoneticIndex, code_points, phonetic_arrays
from lafz.jobs.spelling.schema import Search
from lafz.runtime.indexes import Indexes
from lafz.text.tokens import Keys

_Numbers = NDArray[np.integer]

_SIGHTINGS_TO_OFFER = 2  # a word seen once, and in no word list, is as likely a typo itself


def offered_rows(lexicon: Lexicon) -> NDArray[np.intp]:
    in_a_list = (lexicon.per_billion > 0) | lexicon.marked(Mark.LISTED)
    is_known = (lexicon.counts >= _SIGHTINGS_TO_OFFER) | in_a_list
    return np.flatnonzero(is_known & ~lexicon.marked(Mark.MISSPELT))


def _index(lexicon: Lexicon, encoder: PhoneticEncoder) -> Arrays:
    rows, every = offered_rows(lexicon), list(lexicon.words)
    rows = rows[np.argsort(-lexicon.counts[rows], kind="stable")].astype(np.int32)
    lengths, letters = _shapes(words := [every[row] for row in rows.tolist()])
    log_counts = np.log1p(lexicon.counts[rows], dtype=np.float32)
    own = {"rows": rows, "log_counts": log_counts, "lengths": lengths, "letters": letters}
    return {**own, **phonetic_arrays(words, encoder)}


class SimilarWords:
    def __init__(
        self, lexicon: Lexicon, encoder: PhoneticEncoder, indexes: Indexes, search: Search
    ) -> None:
        self._search = search
        self._lexicon, arrays = lexicon, indexes("similar-words", lambda: _index(lexicon, encoder))
        self._rows, self._log_counts = arrays["rows"], arrays["log_counts"]
        self._lengths, self._letters = arrays["lengths"], arrays["letters"]
        self._index = PhoneticIndex(arrays, encoder)

    def __call__(self, typed: Keys, floors: NDArray[np.float64]) -> list[list[int]]:
        """The rows of each typed word's similar words that promise more than its floor."""
        owners: _Numbers
        places: _Numbers
        owners, places = self._index.near(typed)
        lengths, letters = _shapes(typed)
        own, others = letters[owners], self._letters[places]
        fewest_edits = np.maximum(
            np.maximum(np.bitwise_count(own & ~others), np.bitwise_count(others & ~own)),
            np.abs(lengths[owners] - self._lengths[places]).clip(min=1),
        )
        owners, places, _ = self._best(owners, places, fewest_edits, floors, self._search.compared)

        edits = cpdist(
            list(map(typed.__getitem__, owners.tolist())),
            self._lexicon.words.take(self._rows[places]),
            scorer=OSA.distance,
            dtype=np.int32,
        )
        owners, places, edits = (values[edits > 0] for values in (owners, places, edits))
        floors = floors.copy()
        np.maximum.at(
            floors,
            owners,
            self._log_counts[places] - self._search.edit_cost * edits - self._search.margin,
        )
        owners, places, _ = self._best(owners, places, edits, floors, self._search.kept)
        found, bounds = self._rows[places].tolist(), owners.searchsorted(range(len(typed) + 1))
        return [found[bounds[at] : bounds[at + 1]] for at in range(len(typed))]

    def _best(
        self,
        owners: _Numbers,
        places: _Numbers,
        edits: _Numbers,
        floors: NDArray[np.float64],
        most: int,
    ) -> tuple[_Numbers, _Numbers, _Numbers]:
        """Each owner's most promising, once each, by one sort of numbers that hold all four."""
        promises = self._log_counts[places] - np.float32(self._search.edit_cost) * edits
        ranks = ((32 - promises) * 128).astype(np.int64)
        packed = owners.astype(np.int64) << 48 | ranks << 32 | places.astype(np.int64) << 8 | edits
        packed = distinct(packed[promises > floors[owners]])
        owners = packed >> 48
        packed = packed[
            np.arange(len(owners)) - owners.searchsorted(range(len(floors)))[owners] < most
        ]
        return packed >> 48, packed >> 8 & 2**24 - 1, packed & 2**8 - 1


def _shapes(words: Keys) -> tuple[NDArray[np.int16], NDArray[np.uint64]]:
    """Each word's length, and a bit for each letter that it has. One edit changes each by one."""
    lengths = np.fromiter(map(len, words), np.int16, len(words))
    bits = np.uint64(1) << (code_points("".join(words)) % 61).astype(np.uint8)
    return lengths, np.bitwise_or.reduceat(bits, lengths.cumsum() - lengths)
