"""The words that a prefix may become."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import best_first
from lafz.runtime.vocabulary import UNSEEN_COUNT, Vocabulary
from lafz.text.forms import decompose
from lafz.text.tokens import UNKNOWN_ID

Rows = NDArray[np.integer]
Chances = NDArray[np.float64]
Spans = tuple[tuple[range, float], ...]  # rows of the lexicon, and their weight

# A typed e-kar may still grow into an o-kar, but most keyboards have a key for the whole sign.
_UNFINISHED_LETTER_CHANCE = 0.1
_RARE_WORDS_KEPT = 128  # the network cannot tell them apart, so only the commonest can win
_PREFIXES_REMEMBERED = 2048  # one letter begins up to a tenth of a lexicon


@dataclass(frozen=True, eq=False)
class Completions:
    spans: Spans
    rows: Rows  # sorted: the top words, and the commonest of the others
    shares: Chances  # the completer's
    share_left_out: float
    commonest_rare: int  # its row, if any word was left out

    def weights(self, rows: Rows) -> Chances:
        weights = np.zeros(len(rows))
        for span, weight in self.spans:
            weights[(rows >= span.start) & (rows < span.stop)] = weight
        return weights

    def weigh(self, rows: Rows, chances: Chances) -> float:
        """Weighs `chances` in place, and returns the chance of the completions not in `rows`.

        `rows` are sorted, and hold all of this one's own.
        """
        weights, left_out = self.weights(rows), 0.0
        if self.share_left_out:
            rare_chance = chances[rows.searchsorted(self.commonest_rare)]
            rare_chance /= self.shares[self.commonest_rare]
            added = np.ones(len(rows), bool)
            added[rows.searchsorted(self.rows)] = False
            share = self.share_left_out - self.shares[rows[added]] @ weights[added]
            left_out = max(0.0, rare_chance * share)
        chances *= weights
        return left_out


class Completer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lexicon = lexicon = vocabulary.lexicon
        self._is_top = is_top = vocabulary.of_rows[:-1] < vocabulary.top_size
        # Words outside the top list share the network's one chance for them by frequency.
        counts = np.maximum(lexicon.counts[:-1], UNSEEN_COUNT)
        rare_total = max(vocabulary.top_counts[UNKNOWN_ID], counts[~is_top].sum(), 1)
        self.shares: Chances = np.where(is_top, 1.0, counts / rare_total)
        letters = vocabulary.alphabet.characters
        self._composed = {c: decompose(c) for c in letters if decompose(c) != c}
        self._within = lru_cache(_PREFIXES_REMEMBERED)(self._gather)

    def __call__(self, typed: str) -> Completions | None:
        """None if no word begins with `typed`, which is a key."""
        last = decompose(typed[-1])
        grown = [c for c, parts in self._composed.items() if parts.startswith(last)]
        weights = dict.fromkeys(grown, _UNFINISHED_LETTER_CHANCE) | {typed[-1]: 1.0}
        spans = tuple(
            (span, weight)
            for letter, weight in sorted(weights.items())
            if (span := self._lexicon.rows_starting(typed[:-1] + letter))
        )
        return self._within(spans) if spans else None

    def _gather(self, spans: Spans) -> Completions:
        rows = np.concatenate([np.arange(s.start, s.stop, dtype=np.int32) for s, _ in spans])
        weights = np.repeat([weight for _, weight in spans], [len(span) for span, _ in spans])
        shares, kept = self.shares[rows] * weights, self._is_top[rows]
        rare = np.flatnonzero(~kept)
        commonest = rare[best_first(shares[rare], _RARE_WORDS_KEPT)]
        kept[commonest] = True
        first = int(rows[commonest[0]]) if len(rare) else 0
        return Completions(spans, rows[kept], self.shares, float(shares[~kept].sum()), first)
