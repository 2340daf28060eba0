"""The words of the lexicon that a prefix may become."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lafz.bundles.lexicon import ABSENT, Mark
from lafz.bundles.word_list import Arrays
from lafz.kernels import NULL, Struct, array_of, kernel, packed, struct
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.vocabulary import UNSEEN_COUNT, Vocabulary
from lafz.text.forms import decompose
from lafz.text.tokens import UNKNOWN_ID

Weights = Mapping[str, float]  # how likely what was typed is, if each key was meant

# A typed e-kar may still grow into an o-kar, but most keyboards have a key for the whole sign.
_UNFINISHED_LETTER_PROBABILITY = 0.1
_SIGHTINGS_TO_TRUST, _WORDS_OF_A_DICTIONARY = 8, 5000
_find_spans, _spans = kernel("find_spans"), array_of("Span")


class Spans(NamedTuple):
    """Ranges of rows of the lexicon, each with its weight."""

    items: Struct = NULL
    size: int = 0

    @property
    def top_words(self) -> int:
        """At most so many of the words are top words."""
        return int(self.size and self.items[self.size - 1].top_stop - self.items[0].top_start)


def _shares(vocabulary: Vocabulary) -> Arrays:
    """Divide the network's one probability for all rare words among them, by their frequency."""
    lexicon, (ids,) = vocabulary.lexicon, (vocabulary.top_rows != ABSENT).nonzero()
    ids = ids[vocabulary.top_rows[ids].argsort()].astype(np.int32)
    counts, rows = np.maximum(lexicon.counts[:-1], UNSEEN_COUNT), vocabulary.top_rows[ids]
    counts[rows] = 0
    rare_total = max(vocabulary.top_counts[UNKNOWN_ID], counts.sum(), 1)
    if lexicon.marked(Mark.VALIDATED).sum() >= _WORDS_OF_A_DICTIONARY:
        # Where spelling has a standard, a rare word that is not in it is most often a typo.
        is_vouched = lexicon.marked(Mark.VALIDATED | Mark.NAME)[:-1]
        counts = np.where(is_vouched, counts, counts * counts / (counts + _SIGHTINGS_TO_TRUST))
    return {"shares": (counts / rare_total).astype(np.float32), "top_rows": rows, "top_ids": ids}


class Completer:
    def __init__(self, vocabulary: Vocabulary, indexes: Indexes) -> None:
        arrays = indexes("shares", lambda: _shares(vocabulary))
        self.struct = struct(
            "Completer", vocabulary=vocabulary.struct, **arrays, top_count=len(arrays["top_ids"])
        )
        letters = vocabulary.alphabet.characters
        self._grown: dict[str, list[str]] = {}  # from a letter to those that it is the start of
        for letter in letters:
            for start in letters if decompose(letter) != letter else ():
                if decompose(letter).startswith(decompose(start)):
                    self._grown.setdefault(start, []).append(letter)

    def as_typed(self, typed: str) -> dict[str, float]:
        """Return the beginnings that a prefix with no typo stands for.

        The prefix must be normalised.
        """
        grown = [typed[:-1] + letter for letter in self._grown.get(typed[-1], ())]
        return dict.fromkeys(grown, _UNFINISHED_LETTER_PROBABILITY) | {typed: 1.0}

    def __call__(self, beginnings: Weights, words: Weights) -> Spans:
        """Return the spans of the matching words.

        There are none if the lexicon has no such word.
        """
        keys, weights = packed([*beginnings, *words]), [*beginnings.values(), *words.values()]
        spans = _spans(2 * len(weights))
        size = _find_spans(self.struct, keys, weights, len(weights), len(beginnings), spans)
        return Spans(spans, size)
