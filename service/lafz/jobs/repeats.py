"""Writers repeat themselves, and the network has forgotten all but the last few words.

The constants were chosen on dev text in the three shipped languages.
"""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import ABSENT, Lexicon
from lafz.text.rows import Keys

_TOKENS_RECALLED = 50
_WORD_BOOST = 0.03  # for each use, over the root of the word's share of the corpus
_PAIR_CHANCE = 0.05  # for each time that the word has followed the text's last token


class Repeats:
    """The lexicon's words in the end of one text. `rows` is sorted."""

    def __init__(self, keys: Keys, lexicon: Lexicon, corpus_size: int) -> None:
        keys = keys[-_TOKENS_RECALLED:]
        rows = lexicon.rows(keys)
        self.rows, uses = np.unique(rows[rows != ABSENT], return_counts=True)
        shares = np.maximum(lexicon.counts[self.rows], 1) / corpus_size
        self._boosts = _WORD_BOOST * uses / np.sqrt(shares)
        followers = rows[1:][[key == keys[-1] for key in keys[:-1]]]
        self._pairs = (self.rows[:, None] == followers).sum(1)

    def gains(self, chances: NDArray[np.float64]) -> NDArray[np.float64]:
        """What to add to `chances`, which are the network's for `rows`."""
        gains: NDArray[np.float64] = chances * self._boosts + _PAIR_CHANCE * self._pairs
        return gains
