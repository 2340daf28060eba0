"""Tell apart the languages of one script, such as Hindi and Marathi, by their word counts."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import ScriptWeights, script_counts
from lafz.bundles.word_counts import WordCounts, word_counts_struct
from lafz.bundles.word_list import Arrays
from lafz.kernels import field_names, kernel, packed, record, struct
from lafz.languages import UNDETERMINED
from lafz.runtime.storage.indexes import Indexes
from lafz.text.tokens import Keys

Values = NDArray[np.float64]

# Arabic vowel marks and tatweel are optional in every language, and so is a stretched letter.
_OPTIONAL = re.compile(r"[\u0640\u064b-\u0652\u0610-\u0614]|(.)(?=\1\1)")
_FEATURES = record("LanguageFeatures")
_describe = kernel("describe_sentences")


def identifier_key(key: str) -> str:
    return _OPTIONAL.sub("", key)


class SentenceFeatures:
    def __init__(self, arrays: Arrays) -> None:
        self._languages, self._table = arrays["counts"].shape[1], word_counts_struct(arrays)

    def __call__(self, sentences: Sequence[Keys]) -> Values:
        """The features of identifier.h, by sentence, language and feature. No sentence is empty."""
        features = np.empty((len(sentences), self._languages, 1), _FEATURES)
        words, sizes = packed(chain.from_iterable(sentences)), list(map(len, sentences))
        _describe(self._table, words, sizes, len(sentences), features)
        return features.view(np.float64)


class Identifier:
    """For one script. Its last language is `und`, which stands for any that it was not taught."""

    def __init__(self, bundle: Bundle, script: str, model: ScriptWeights, indexes: Indexes) -> None:
        def read() -> Arrays:
            with bundle.open(script_counts(script)) as file:
                return WordCounts.read(file, len(model.languages)).arrays()

        self.languages = [*model.languages, UNDETERMINED]
        self.log_priors = np.array([*model.log_priors, 0], float).reshape(len(self.languages))
        shape = len(model.languages), len(field_names("LanguageFeatures"))
        self.struct = struct(
            "Identifier",
            table=word_counts_struct(indexes(f"word-counts-{script}", read)),
            weights=np.array(model.weights, float).reshape(shape),
            log_priors=self.log_priors,
        )
