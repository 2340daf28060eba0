"""A text as token ids. Its common words are cleared here, before any object is made for them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon, Mark
from lafz.jobs.spelling.suspects import is_one_word
from lafz.kernels import Struct, array_of, kernel, listed, packed, pointer_to
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_read, _passages = kernel("read_passage"), array_of("Passage")
_keys, _ids, _positions = array_of("Key"), array_of("int64_t"), array_of("int32_t")


class Passage(NamedTuple):
    keys: Keys
    doubted: list[int]  # the positions of the tokens that may be rare words
    is_one_word: bool
    struct: Struct
    held: object  # what the struct points to


class PassageReader:
    def __init__(self, components: Components, trusted_count: int) -> None:
        self._ngrams, lexicon = components.ngrams.struct, components.vocabulary.lexicon
        trusted = components.indexes(
            "trusted", lambda: {"mask": is_trusted(lexicon, trusted_count)}
        )
        self._is_trusted = pointer_to(trusted["mask"])

    def __call__(self, keys: Keys) -> Passage:
        size, text, is_alone = len(keys), packed(keys), is_one_word(keys)
        arrays, doubted = (_keys(size), _ids(size)), _positions(size)
        struct = _passages([(self._ngrams, *arrays, size, is_alone)])
        count = _read(struct, text, self._is_trusted, doubted)
        return Passage(keys, listed(doubted, count), is_alone, struct, (text, arrays))


def is_trusted(lexicon: Lexicon, trusted_count: int) -> NDArray[np.bool_]:
    """Return a mask of the lexicon's rows whose words are not suspected without context."""
    is_known = (lexicon.counts >= trusted_count) | lexicon.marked(Mark.NAME | Mark.ENGLISH)
    return is_known & ~lexicon.marked(Mark.MISSPELT)
