"""Plain Python versions of the kernels that read n-grams. Several tests compare with them."""

import math

import numpy as np

from lafz.bundles.components import NGRAMS, NgramsConfig
from lafz.bundles.ngram_table import NgramTable, entry_keys
from lafz.kernels import constant
from lafz.runtime.words.vocabulary import UNSEEN_COUNT
from lafz.text.tokens import CLASS_KEYS, UNKNOWN_ID

_COUNT_MASK = constant("COUNT_MASK")


def ngram_count(table, ngram):
    (key,) = entry_keys(np.array([ngram]))
    index = table.entries.searchsorted(key)
    entry = int(table.entries[index]) if index < len(table.entries) else 0
    return round(2 ** ((entry & _COUNT_MASK) / 8)) if entry & ~_COUNT_MASK == key else 0


class PlainNgrams:
    """It reads tokens by their keys. `None` stands for no token."""

    def __init__(self, components):
        self._vocabulary, self._table = (
            components.vocabulary,
            NgramTable.read(components.bundle.path(NGRAMS)),
        )
        self._back_off = components.bundle.config(NgramsConfig).back_off

    def id(self, key):
        return UNKNOWN_ID if key is None else int(self._vocabulary.ids([key])[0])

    def count(self, *keys):
        ids = [self.id(key) for key in keys]
        if len(keys) > 1:
            return ngram_count(self._table, ids)
        if ids[0] < len(CLASS_KEYS):
            return 0 if ids[0] == UNKNOWN_ID else int(self._vocabulary.top_counts[ids[0]])
        return self._vocabulary.count(keys[0])

    def probability(self, *keys):
        if len(keys) == 1:
            return max(self.count(*keys), UNSEEN_COUNT) / self._vocabulary.corpus_size
        shorter, total = self.probability(*keys[1:]), self.count(*keys[:-1])
        if not total:
            return shorter
        left_over = (total + 1) ** -self._back_off
        return (1 - left_over) * self.count(*keys) / total + left_over * shorter

    def lift(self, *keys):
        if self.id(keys[-1]) == UNKNOWN_ID:
            return 0
        return math.log(self.probability(*keys) / self.probability(keys[-1]))

    def lifts_between(self, before, words, after):
        """The lifts of the trigrams that lead into one or two words, and of those that leave."""
        far, near = [None, None, *before][-2:]
        following, further = [*after, None, None][:2]
        earlier, last = [near, *words][-2:]
        leaving = self.lift(earlier, last, following) + self.lift(last, following, further)
        return self.lift(far, near, words[0]), leaving
