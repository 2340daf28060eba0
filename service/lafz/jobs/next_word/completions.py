"""The words of the lexicon that a prefix may become."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import best_first, distinct
from lafz.bundles.lexicon import ABSENT, Mark
from lafz.bundles.word_list import Arrays
from lafz.runtime.indexes import Indexes
from lafz.runtime.vocabulary import UNSEEN_COUNT, Vocabulary
from lafz.text.forms import decompose
from lafz.text.tokens import UNKNOWN_ID

Rows = NDArray[np.integer]
Chances = NDArray[np.float64]
Weights = Mapping[str, float]  # how likely what was typed is, if each key was meant
Spans = tuple[tuple[range, float], ...]  # rows of the lexicon, and their weight

FAVOURITES = 20  # the network's likeliest words, which are always shortlisted

# A typed e-kar may still grow into an o-kar, but most keyboards have a key for the whole sign.
_UNFINISHED_LETTER_CHANCE = 0.1
_SIGHTINGS_TO_TRUST, _WORDS_OF_A_DICTIONARY = 8, 5000
_RARE_WORDS_KEPT = 128  # the network cannot tell them apart, so only the commonest can win
_PREFIXES_REMEMBERED = 256  # one letter begins up to a tenth of a lexicon


@dataclass(frozen=True, eq=False)
class Completions:
    bounds: Rows  # at which the weight changes
    levels: Chances  # the weight before each bound, and after the last
    rows: Rows  # sorted: the top words, and the commonest of the others
    shares: Chances  # the completer's
    share_left_out: float
    commonest_rare: int  # its row, if any word was left out

    def weights(self, rows: Rows) -> Chances:
        return self.levels[self.bounds.searchsorted(rows, "right")]

    def may_admit(self, rows: Rows) -> NDArray[np.bool_]:
        """Quicker than `weights`, and exact for one span."""
        return np.asarray((rows >= self.bounds.item(0)) & (rows < self.bounds.item(-1)))

    def with_rows(self, rows: Rows) -> Rows:
        """Its own and these, which it admits."""
        is_whole = not (self.share_left_out and len(rows))
        return self.rows if is_whole else distinct(np.concatenate([self.rows, rows]))

    @property
    def is_one_span(self) -> bool:
        return len(self.bounds) == 2

    @property
    def is_short(self) -> bool:
        return len(self.rows) <= FAVOURITES

    def left_out(self, rows: Rows, chances: Chances, weights: Chances) -> float:
        """The weighted chance of the completions not in `rows`, which hold this one's own."""
        if not self.share_left_out:
            return 0.0
        rare_chance = chances[rows.searchsorted(self.commonest_rare)]
        added = self.shares[rows] * weights
        added[rows.searchsorted(self.rows)] = 0
        share = max(0.0, self.share_left_out - added.sum())
        return float(rare_chance * share / self.shares[self.commonest_rare])


def _shares(vocabulary: Vocabulary) -> Arrays:
    """Words outside the top list share the network's one chance for them by frequency."""
    is_top = vocabulary.of_rows[:-1] < vocabulary.top_size
    counts = np.maximum(vocabulary.lexicon.counts[:-1], UNSEEN_COUNT)
    rare_total = max(vocabulary.top_counts[UNKNOWN_ID], counts[~is_top].sum(), 1)
    lexicon = vocabulary.lexicon
    if lexicon.marked(Mark.VALIDATED).sum() >= _WORDS_OF_A_DICTIONARY:
        # Where spelling has a standard, a rare word that is not in it is most often a typo.
        is_vouched = lexicon.marked(Mark.VALIDATED | Mark.NAME)[:-1]
        counts = np.where(is_vouched, counts, counts * counts / (counts + _SIGHTINGS_TO_TRUST))
    shares = np.where(is_top, 1.0, counts / rare_total)
    rare_before = np.append(0, np.cumsum(shares * ~is_top))
    top_ids = np.where(is_top, vocabulary.of_rows[:-1], UNKNOWN_ID).astype(np.int32)
    return {"is_top": is_top, "top_ids": top_ids, "shares": shares, "rare_before": rare_before}


class Completer:
    def __init__(self, vocabulary: Vocabulary, indexes: Indexes) -> None:
        self._lexicon, arrays = vocabulary.lexicon, indexes("shares", lambda: _shares(vocabulary))
        self._is_top, self._rare_before = arrays["is_top"], arrays["rare_before"]
        self.shares: Chances = arrays["shares"]
        self.top_ids: Rows = arrays["top_ids"]
        letters = vocabulary.alphabet.characters
        self._composed = {c: decompose(c) for c in letters if decompose(c) != c}
        self._within = lru_cache(_PREFIXES_REMEMBERED)(self._gather)
        self._starting = lru_cache(4 * _PREFIXES_REMEMBERED)(self._lexicon.words.rows_starting)
        self._kept = lru_cache(4 * _PREFIXES_REMEMBERED)(self._likeliest)

    def as_typed(self, typed: str) -> dict[str, float]:
        """The beginnings that a right prefix stands for. It is a key."""
        last = decompose(typed[-1])
        grown = (typed[:-1] + c for c, parts in self._composed.items() if parts.startswith(last))
        return dict.fromkeys(grown, _UNFINISHED_LETTER_CHANCE) | {typed: 1.0}

    def __call__(self, beginnings: Weights, words: Weights | None = None) -> Completions | None:
        """None if the lexicon has no such word."""
        spans = [(self._starting(key), w) for key, w in beginnings.items()]
        for key, weight in (words or {}).items():
            if (row := self._lexicon.row(key)) != ABSENT:
                spans.append((range(row, row + 1), weight))
        found = tuple(pair for pair in spans if pair[0])
        if len(found) == 1 and len(span := found[0][0]) <= _RARE_WORDS_KEPT:
            bounds, levels = np.array([span.start, span.stop]), np.array([0, found[0][1], 0])
            return Completions(bounds, levels, self._likeliest(span), self.shares, 0, span.start)
        return self._within(found) if found else None

    def _gather(self, spans: Spans) -> Completions:
        """Where spans overlap, the greatest weight holds."""
        starts, ends, weights = np.array([(s.start, s.stop, w) for s, w in spans]).T[..., None]
        bounds = distinct(np.append(starts, ends).astype(np.int64))
        levels = np.append(0, (weights * ((starts <= bounds) & (bounds < ends))).max(0))
        rows = distinct(np.concatenate([self._kept(span) for span, _ in spans]))
        is_top = self._is_top[rows]
        shares = self.shares[rows] * levels[bounds.searchsorted(rows, "right")] * ~is_top
        kept = is_top.copy()
        kept[commonest := best_first(shares, _RARE_WORDS_KEPT)] = True
        rare_share = float(np.diff(self._rare_before[bounds]) @ levels[1:-1])
        left_out = rare_share - float(shares[kept].sum())
        is_whole = sum(map(len, (span for span, _ in spans))) <= _RARE_WORDS_KEPT or is_top.all()
        left_out = 0.0 if is_whole else max(0.0, left_out)
        return Completions(
            bounds, levels, rows[kept], self.shares, left_out, int(rows[commonest[0]])
        )

    def _likeliest(self, span: range) -> Rows:
        rows = np.arange(span.start, span.stop, dtype=np.int32)
        if len(span) <= _RARE_WORDS_KEPT:
            return rows
        kept = self._is_top[rows]
        kept[best_first(self.shares[rows] * ~kept, _RARE_WORDS_KEPT)] = True
        return rows[kept]
