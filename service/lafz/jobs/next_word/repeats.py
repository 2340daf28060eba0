"""Favour the caller's own words by a fixed rule, for a bundle that has no n-grams.

The constants were chosen on dev text in the three shipped languages.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.next_word.guess import Guesser, Guesses, Query
from lafz.jobs.next_word.recall import Recall
from lafz.jobs.ngrams import Numbering

_TOKENS_RECALLED = 50
_WORD_BOOST = 0.03  # for each use, over the root of the word's share of the corpus
_PAIR_CHANCE = 0.05  # for each time that the word has followed the text's last token


class Repeats:
    def __init__(self, guesser: Guesser, lexicon: Lexicon, numbering: Numbering) -> None:
        self._guesser, self._numbering = guesser, numbering
        self._counts, self._corpus_size = lexicon.counts, int(lexicon.counts.sum())

    def __call__(self, queries: Sequence[Query]) -> Guesses:
        recall = Recall(self._numbering, queries, _TOKENS_RECALLED, room=1)
        guesses = self._guesser.guess(queries, recall.pairs)
        places, size = guesses.pairs.searchsorted(recall.pairs), len(guesses.pairs)
        uses, pairs = np.bincount(places, None, size), np.bincount(places, recall.followed(1), size)
        shares = np.maximum(self._counts[guesses.rows], 1) / self._corpus_size
        gains = guesses.chances * _WORD_BOOST * uses / np.sqrt(shares)
        gains += _PAIR_CHANCE * pairs / guesses.prefix_chances[guesses.owners]
        chances = (guesses.chances + gains) / (1 + guesses.totals(gains))[guesses.owners]
        return replace(guesses, chances=chances)
