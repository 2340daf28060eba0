"""Tell apart the languages of one script, such as Hindi and Marathi, by their word counts."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import ScriptWeights, script_counts
from lafz.bundles.word_counts import WordCounts
from lafz.bundles.word_list import Arrays
from lafz.kernels import kernel, packed, record, struct
from lafz.languages import UNDETERMINED
from lafz.runtime.storage.indexes import Indexes
from lafz.text.tokens import Keys

Values = NDArray[np.float64]

_DAMPING = 0.3  # the words of a text are not independent evidence
# Arabic vowel marks and tatweel are optional in every language, and so is a stretched letter.
_OPTIONAL = re.compile(r"[\u0640\u064b-\u0652\u0610-\u0614]|(.)(?=\1\1)")
_FEATURES = record("LanguageFeatures")
_add_language_features = kernel("add_language_features")


def identifier_key(key: str) -> str:
    return _OPTIONAL.sub("", key)


class SentenceFeatures:
    def __init__(self, arrays: Arrays) -> None:
        self._languages = arrays["counts"].shape[1]
        self._table = struct("WordCounts", **arrays, languages=self._languages)

    def __call__(self, sentences: Sequence[Keys]) -> Values:
        """The features of identifier.h, by sentence, language and feature. No sentence is empty."""
        words = identifier_key("\n".join(chain.from_iterable(sentences))).split("\n")
        sizes = np.fromiter(map(len, sentences), np.int32, len(sentences))
        features = np.zeros((len(sentences), self._languages, 1), _FEATURES)
        _add_language_features(self._table, packed(words), sizes, len(sentences), features)
        return np.asarray(features.view(np.float64) / features["words"] ** _DAMPING)


class Identifier:
    """For one script. Its last language is `und`, which stands for any that it was not taught."""

    def __init__(self, bundle: Bundle, script: str, model: ScriptWeights, indexes: Indexes) -> None:
        def read() -> Arrays:
            with bundle.open(script_counts(script)) as file:
                return WordCounts.read(file, len(model.languages)).arrays()

        self._features = SentenceFeatures(indexes(f"word-counts-{script}", read))
        self._weights = np.array(model.weights)
        self.languages = [*model.languages, UNDETERMINED]
        self.log_priors = np.array([*model.log_priors, 0])

    def __call__(self, sentences: Sequence[Keys]) -> Values:
        """Each sentence's probability of each language."""
        logits = np.zeros((len(sentences), len(self.languages)))
        logits[:, :-1] = (self._features(sentences) * self._weights).sum(2)
        logits += self.log_priors
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))
