"""English words, for writers who mix them into another script."""

from bisect import bisect_left
from pathlib import Path

import numpy as np

from lafz.bundles.bundle import Bundle
from lafz.bundles.lexicon import read_english_words
from lafz.bundles.word_list import Arrays, WordList, word_arrays
from lafz.common.arrays import best_first
from lafz.runtime.storage.indexes import Indexes


class EnglishWords:
    def __init__(self, bundle: Bundle | None, cache_dir: Path | None = None) -> None:
        def build() -> Arrays:
            words, counts = read_english_words(bundle) if bundle else ([], np.empty(0, np.int64))
            return {**word_arrays(words), "shares": counts / max(1, counts.sum())}

        arrays = Indexes(bundle, cache_dir)("english-words", build) if bundle else build()
        self._words, self._shares = WordList(arrays), arrays["shares"]

    def starting(self, prefix: str, count: int) -> list[tuple[str, float]]:
        """Return the commonest words with this prefix, each with its share of English text."""
        start, end = bisect_left(self._words, prefix), bisect_left(self._words, prefix + "\uffff")
        best = start + best_first(self._shares[start:end], count)
        return [(self._words[row], float(self._shares[row])) for row in best]
