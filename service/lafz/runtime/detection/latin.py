"""Tell apart the languages in Latin letters, by linear models over their word counts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import softmax
from lafz.bundles.bundle import Bundle
from lafz.bundles.components import WORD_COUNTS, DetectorConfig
from lafz.bundles.word_counts import WordCounts
from lafz.recent import Recent
from lafz.text.letter_stream import roman_key

Values = NDArray[np.float64]

_WORDS_REMEMBERED = 2**13
_FLOORS = np.array([[0.1], [0.001]])  # a word may be a loan or a name, and so never decides alone
_DAMPING = 0.4  # neighbouring words are not independent witnesses
_SCALES = np.array([1.5, 6.0])
_VIEWS = 2 + len(_FLOORS)


class LatinDetector:
    def __init__(self, bundle: Bundle) -> None:
        config = bundle.config(DetectorConfig)
        with bundle.open(WORD_COUNTS) as file:
            self._counts = WordCounts.read(file)
        self.languages = config.languages
        self._text_weights, self._word_weights = map(
            np.array, (config.text_weights, config.word_weights)
        )
        self.evidence: Recent[str, Values] = Recent(self._evidence, _WORDS_REMEMBERED)

    def chances(self, evidence: Sequence[Values]) -> Values:
        """Of each language, for a text with these words."""
        return softmax(self._text_weights @ text_features(evidence))

    def are_english(self, evidence: Sequence[Values], language: int) -> NDArray[np.bool_]:
        """Each of these words, among those of `language`."""
        return np.asarray(word_features(evidence, language) @ self._word_weights > 0)

    def _evidence(self, keys: list[str]) -> Iterator[Values]:
        """A column for each language. The rows are the word's log chance, that of its letters,
        and its votes."""
        chances = self._counts.log_chances(list(map(roman_key, keys)))
        shares = np.exp(chances[:, :1] - np.logaddexp.reduce(chances[:, :1], 2, keepdims=True))
        return map(np.ndarray.copy, np.concatenate([chances, np.log(shares + _FLOORS)], 1))


def text_features(evidence: Sequence[Values]) -> Values:
    votes = np.array(evidence)[:, -len(_FLOORS) :].sum(0) / len(evidence) ** _DAMPING
    return np.concatenate([*votes, [1]])


def word_features(evidence: Sequence[Values], language: int) -> Values:
    """How English each word looks, and its neighbours, and the whole text."""
    table = np.reshape(evidence, (len(evidence), _VIEWS, -1))
    odds, by_letters = (table[:, :2, 0] - table[:, :2, language]).T
    own = np.tanh(odds[:, None] / _SCALES)
    padded = np.concatenate([edge := np.zeros((2, len(_SCALES))), own, edge])
    others = (own.sum(0) - own) / (len(own) + 1)
    is_common = np.tanh((table[:, 0, 0].clip(-20) + 10) / 4)
    doubt = 1 - np.abs(own[:, 1:])  # the neighbours count most for a word of both languages
    near, far = padded[1:-3] + padded[3:-1], padded[:-4] + padded[4:]
    columns = [own, near, far, others, near * doubt, others * doubt, np.tanh(by_letters / 6)]
    return np.column_stack([*columns, is_common, np.ones(len(own))])
