"""Favour the caller's own words by a fixed rule, for a bundle that has no n-grams.

The constants were chosen on dev text in the three shipped languages.
"""

from dataclasses import replace

import numpy as np

from lafz.bundles.lexicon import Lexicon
from lafz.jobs.next_word.guess import Guess
from lafz.text.rows import Keys

_TOKENS_RECALLED = 50
_WORD_BOOST = 0.03  # for each use, over the root of the word's share of the corpus
_PAIR_CHANCE = 0.05  # for each time that the word has followed the text's last token


class Repeats:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._corpus_size = lexicon, int(lexicon.counts.sum())

    def __call__(self, keys: Keys, guess: Guess) -> Guess:
        keys = keys[-_TOKENS_RECALLED:]
        recalled = self._lexicon.rows(keys)
        rows, uses = np.unique(recalled[guess.admits(recalled)], return_counts=True)
        shares = np.maximum(self._lexicon.counts[rows], 1) / self._corpus_size
        followers = recalled[1:][[key == keys[-1] for key in keys[:-1]]]
        pairs = (rows[:, None] == followers).sum(1)

        guess = guess.including(rows)
        chances, places = guess.chances.copy(), guess.rows.searchsorted(rows)
        gains = chances[places] * _WORD_BOOST * uses / np.sqrt(shares)
        gains += _PAIR_CHANCE * pairs / guess.prefix_chance
        chances[places] += gains
        return replace(guess, chances=chances / (1 + gains.sum()))
