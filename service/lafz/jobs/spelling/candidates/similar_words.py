"""Choose, of the hundreds of words with a like phonetic key, the few that are worth ranking."""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon, Mark
from lafz.bundles.word_list import Arrays
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder, PhoneticIndex, phonetic_arrays
from lafz.jobs.spelling.schema import Search
from lafz.kernels import Struct, kernel, packed, record, struct
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.vocabulary import word_list_struct

_SHAPE = record("Shape")
_measure = kernel("measure_words")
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
        packed(words), rows, lexicon.counts, len(words), shapes := np.empty(len(words), _SHAPE)
    )
    return {"shapes": shapes, **phonetic_arrays(words, encoder)}


def similar_words_struct(
    lexicon: Lexicon, encoder: PhoneticEncoder, indexes: Indexes, search: Search
) -> Struct:
    arrays = indexes("similar-words", lambda: _index(lexicon, encoder))
    return struct(
        "SimilarWords",
        lexicon=word_list_struct(lexicon.words),
        index=PhoneticIndex(arrays, encoder).struct,
        shapes=arrays["shapes"],
        **search.model_dump(),
    )
