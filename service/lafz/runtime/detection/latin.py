"""Tell apart the languages in Latin letters, by linear models over their word counts."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import WORD_COUNTS, DetectorConfig
from lafz.bundles.word_counts import WordCounts, WordProbabilities
from lafz.bundles.word_list import Arrays
from lafz.common.arrays import softmax
from lafz.kernels import Struct, constant, kernel, struct
from lafz.runtime.storage.indexes import Indexes
from lafz.text.letter_stream import roman_key

Values = NDArray[np.float64]

_FLOORS = constant("VOTE_FLOORS")
_SCALES = np.array([1.5, 6.0])
_describe_votes = kernel("describe_votes")


class LatinDetector:
    def __init__(self, bundle: Bundle, cache_dir: Path | None = None) -> None:
        config = bundle.config(DetectorConfig)

        def read() -> Arrays:
            with bundle.open(WORD_COUNTS) as file:
                return WordCounts.read(file, len(config.languages)).arrays()

        self._log_probabilities = WordProbabilities(Indexes(bundle, cache_dir)("word-counts", read))
        self.languages = config.languages
        self._text_weights, self._word_weights = (
            np.array(weights, float) for weights in (config.text_weights, config.word_weights)
        )

    @cached_property
    def struct(self) -> Struct:
        weights = self._text_weights.reshape(len(self.languages), _FLOORS * len(self.languages) + 1)
        return struct("LatinDetector", table=self._log_probabilities.struct, weights=weights)

    def probabilities(self, evidence: Values) -> Values:
        """Return each language's probability, for a text with this evidence."""
        return softmax(self._text_weights @ text_features(evidence))

    def are_english(self, evidence: Values, language: int) -> NDArray[np.bool_]:
        """Return whether each word is English, in a text whose other words are in `language`."""
        return np.asarray(word_features(evidence, language) @ self._word_weights > 0)

    def evidence(self, keys: Sequence[str]) -> Values:
        """Return each word's log probability in each language, and that of its letters alone."""
        return self._log_probabilities(roman_key("\n".join(keys)).split("\n") if keys else ())


def text_features(evidence: Values) -> Values:
    """Return the words' votes for each language."""
    words, _, languages = evidence.shape
    _describe_votes(evidence, words, languages, features := np.empty(_FLOORS * languages + 1))
    return features


def word_features(evidence: Values, language: int) -> Values:
    """Describe how English each word looks, and likewise its neighbours and the whole text."""
    odds, by_letters = (evidence[:, :, 0] - evidence[:, :, language]).T
    word_odds = np.tanh(odds[:, None] / _SCALES)
    padded = np.concatenate([edge := np.zeros((2, len(_SCALES))), word_odds, edge])
    others = (word_odds.sum(0) - word_odds) / (len(word_odds) + 1)
    is_common = np.tanh((evidence[:, 0, 0].clip(-20) + 10) / 4)
    doubt = 1 - np.abs(word_odds[:, 1:])  # the neighbours count most for a word of both languages
    near, far = padded[1:-3] + padded[3:-1], padded[:-4] + padded[4:]
    columns = [word_odds, near, far, others, near * doubt, others * doubt, np.tanh(by_letters / 6)]
    return np.column_stack([*columns, is_common, np.ones(len(word_odds))])
