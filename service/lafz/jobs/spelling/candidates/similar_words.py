"""Choose, of the hundreds of words with a like phonetic key, the few that are worth ranking."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon, Mark
from lafz.bundles.word_list import Arrays
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder, PhoneticIndex, phonetic_arrays
from lafz.jobs.spelling.schema import Search
from lafz.kernels import kernel, packed, record, struct
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.vocabulary import word_list_struct
from lafz.text.tokens import Keys

_SHAPE = record("Shape")
_measure, _find = kernel("measure_words"), kernel("find_similar")
_SIGHTINGS_TO_OFFER = 2  # a word seen once, and in no word list, is as likely a typo itself


def offered_rows(lexicon: Lexicon) -> NDArray[np.intp]:
    in_a_list = (lexicon.per_billion > 0) | lexicon.marked(Mark.LISTED)
    is_known = (lexicon.counts >= _SIGHTINGS_TO_OFFER) | in_a_list
    return np.flatnonzero(is_known & ~lexicon.marked(Mark.MISSPELT))


def _index(lexicon: Lexicon, encoder: PhoneticEncoder) -> Arrays:
    rows, every = offered_rows(lexicon), list(lexicon.words)
    rows = rows[np.argsort(-lexicon.counts[rows], kind="stable")].astype(np.int32)
    words = [every[row] for row in rows.tolist()]
    _measure(
        packed(words), lexicon.counts[rows], len(words), shapes := np.empty(len(words), _SHAPE)
    )
    return {"rows": rows, "shapes": shapes, **phonetic_arrays(words, encoder)}


class SimilarWords:
    def __init__(
        self, lexicon: Lexicon, encoder: PhoneticEncoder, indexes: Indexes, search: Search
    ) -> None:
        arrays, self._kept = indexes("similar-words", lambda: _index(lexicon, encoder)), search.kept
        self._struct = struct(
            "SimilarWords",
            lexicon=word_list_struct(lexicon.words),
            index=PhoneticIndex(arrays, encoder).struct,
            rows=arrays["rows"],
            shapes=arrays["shapes"],
            **search.model_dump(),
        )

    def __call__(self, typed: Keys, floors: list[float]) -> list[list[int]]:
        """Return, for each typed word, the rows of the similar words that score above its floor."""
        rows = np.empty((len(typed), self._kept), np.int32)
        _find(self._struct, packed(typed), len(typed), floors, rows)
        return [[row for row in found if row != ABSENT] for found in rows.tolist()]
