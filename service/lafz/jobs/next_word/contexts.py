"""What the counts say may follow a text. It holds for every keystroke of the next word."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lafz.arrays import Floats, Ids, best_first
from lafz.bundles.lexicon import ABSENT
from lafz.bundles.ngram_table import NgramTable, context_hash
from lafz.jobs.next_word.completions import Completions, Rows
from lafz.jobs.next_word.schema import EVERYDAY_NGRAMS, NextWordConfig
from lafz.runtime.components import Components
from lafz.text.tokens import LINE_START, UNKNOWN_ID, Keys

_FROM_EACH_ORDER, _FEW = 10, 200
_FOLLOWERS_REMEMBERED, _TEXTS_REMEMBERED = 256, 256
_AFTER_EVERY_ID = np.array([2**31 - 1])


class Followers(NamedTuple):
    """Of one run of tokens, in one table of n-grams."""

    ids: Ids  # sorted, and ended by one that no word has
    counts: Floats
    rows: Rows
    commonest: Rows
    total: float

    def nominees(self, completions: Completions | None) -> Rows:
        if completions is None:
            return self.commonest
        (admitted,) = completions.may_admit(self.rows).nonzero()
        rows = self.rows[admitted]
        if len(rows) > _FROM_EACH_ORDER or not completions.is_one_span:
            scores = self.counts[admitted] * completions.weights(rows)
            best = best_first(scores, _FROM_EACH_ORDER)
            return rows[best[scores[best] > 0]]
        return rows

    def counts_of(self, ids: Rows) -> Floats:
        places = self.ids.searchsorted(ids)
        return np.where(self.ids[places] == ids, self.counts[places], 0)


class History(NamedTuple):
    """The words that a text has used. Writers repeat themselves."""

    rows: Rows
    # A row each: uses; those after the text's last token, and after its last two; recency.
    values: Floats
    length: int


class Context(NamedTuple):
    history: History
    followers: dict[int, Followers]  # by their place in `Contexts.sources`
    kept: Floats  # for each source, the count of its followers
    totals: Floats  # and that with those too rare to keep


class _Table:
    def __init__(self, table: NgramTable, rows: Rows) -> None:
        self.table, self._rows = table, rows
        self._remembered = lru_cache(_FOLLOWERS_REMEMBERED)(self._followers)

    def followers(self, start: int, end: int) -> Followers:
        """The short lists are countless, and would push the dear ones out of the cache."""
        return (self._remembered if end - start > _FEW else self._followers)(start, end)

    def _followers(self, start: int, end: int) -> Followers:
        ids, counts = self.table.followers(start, end)
        rows = self._rows[ids]
        (words,) = (rows != ABSENT).nonzero()
        if len(words) > _FROM_EACH_ORDER:
            words = words[best_first(counts[words], _FROM_EACH_ORDER)]
        return Followers(
            np.concatenate([ids, _AFTER_EVERY_ID], dtype=np.int32),
            np.concatenate([counts, _AFTER_EVERY_ID], dtype=np.float32),
            rows,
            rows[words],
            float(counts.sum()),
        )


class Contexts:
    def __init__(self, components: Components, config: NextWordConfig) -> None:
        self._vocabulary, ngrams = components.vocabulary, components.ngrams
        self._corpus = _Table(ngrams.table, self._vocabulary.rows)
        # Each is the start of its features' names, a table, and how many tokens it follows.
        self.sources = [("", self._corpus, length) for length in range(1, ngrams.order)]
        if config.everyday_order:
            table = _Table(components.ngram_table(EVERYDAY_NGRAMS), self._vocabulary.rows)
            self.sources += [("everyday_", table, n) for n in range(config.everyday_order)]
        self._history, self._longest = config.history, max(2, *(n for *_, n in self.sources))
        self._remembered = lru_cache(_TEXTS_REMEMBERED)(self._read)

    def __call__(self, keys: Keys) -> Context:
        return self._remembered((LINE_START, *keys[-self._history :])[-self._history :])

    def _read(self, keys: Keys) -> Context:
        ids = [UNKNOWN_ID] * self._longest + list(map(self._vocabulary.id, keys))
        hashes = [context_hash(ids[len(ids) - length :]) for length in range(self._longest + 1)]
        followers, kept, totals = {}, [], []
        for at, (_, table, length) in enumerate(self.sources):
            start, end = table.table.span(hashes[length])
            if start < end:
                followers[at] = table.followers(start, end)
            kept.append(total := followers[at].total if start < end else 0)
            totals.append(
                max(total, self._count(ids[-length:])) if table is self._corpus else total
            )
        return Context(self._used(ids, len(keys)), followers, *np.array([kept, totals], np.float32))

    def _count(self, ids: Sequence[int]) -> float:
        if len(ids) == 1:
            return float(self._vocabulary.counts[ids[0]])
        return self._corpus.table.count(ids)

    def _used(self, ids: list[int], length: int) -> History:
        """The text is the last `length` of `ids`."""
        used: dict[int, list[float]] = {}
        rows = self._vocabulary.rows[ids[-length:]].tolist()
        for age, row in zip(range(length, 0, -1), rows, strict=True):
            if row != ABSENT:
                after_one = age < length and ids[-age - 1] == ids[-1]
                after_two = after_one and age + 1 < length and ids[-age - 2] == ids[-2]
                uses, ones, twos, _ = used.get(row) or (0, 0, 0, 0)
                used[row] = [uses + 1, ones + after_one, twos + after_two, age**-0.5]
        values = np.array(list(used.values()), np.float32).reshape(-1, 4).T
        return History(np.array(list(used), np.int32), values, length)
