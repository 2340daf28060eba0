"""The words of a model that reads words by their characters."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats, Ids
from lafz.bundles.bundle import Bundle
from lafz.bundles.components import VocabularyConfig
from lafz.bundles.lexicon import ABSENT, Lexicon, read_top_words
from lafz.runtime.prefixes import Prefixes
from lafz.text.alphabet import Alphabet
from lafz.text.rows import classifier_inputs
from lafz.text.tokens import UNKNOWN_ID, Keys

UNSEEN_COUNT = 0.3  # for a word that the corpus lacks

_SAMPLE_WORDS = 20


class Vocabulary:
    """An id for every token that a model knows: a top word's own, then the lexicon's other rows."""

    def __init__(self, bundle: Bundle) -> None:
        config = bundle.config(VocabularyConfig)
        self.alphabet = Alphabet(config.alphabet, config.word_width)
        self.lexicon = lexicon = Lexicon.read(bundle)
        self.top_words, self.top_counts = read_top_words(bundle)
        self.top_size = len(self.top_words)
        self._top_ids = {key: i for i, key in enumerate(self.top_words)}

        top_rows = lexicon.rows(self.top_words)  # ABSENT for signs, classes and other scripts
        self.rows = np.concatenate([top_rows, np.arange(len(lexicon.words))]).astype(np.int32)
        self.of_rows = (self.top_size + np.arange(len(lexicon.counts))).astype(np.int32)
        self.of_rows[top_rows] = np.arange(self.top_size)
        self.of_rows[ABSENT] = UNKNOWN_ID
        self.counts = np.concatenate([self.top_counts, lexicon.counts[:-1]]).astype(np.float32)
        self.counts[UNKNOWN_ID] = 0
        self.corpus_size = int(self.top_counts.sum())
        # Added to the top words' scores, it leaves only words among the best.
        self.word_mask = np.where(top_rows == ABSENT, -np.inf, 0).astype(np.float32)
        self.top_word_count = int((top_rows != ABSENT).sum())

    @cached_property
    def frequencies(self) -> Floats:
        """For each row of the lexicon, its count in the corpus and in as much other text."""
        listed = self.lexicon.per_billion * np.float32(self.corpus_size / 1e9)
        return np.asarray(self.lexicon.counts + listed, np.float32)

    @cached_property
    def prefixes(self) -> Prefixes:
        return Prefixes(self.lexicon.words, self.frequencies[:-1])

    def count(self, key: str) -> int:
        return self.lexicon.count(key)

    def top_ids(self, keys: Keys) -> NDArray[np.int32]:
        """`UNKNOWN_ID` for a token outside the top list."""
        return np.array([self._top_ids.get(key, UNKNOWN_ID) for key in keys], np.int32)

    def ids(self, keys: Keys) -> Ids:
        ids = self.top_ids(keys).astype(np.intp)
        rare = np.flatnonzero(ids == UNKNOWN_ID)
        ids[rare] = self.of_rows[self.lexicon.rows(keys[i] for i in rare.tolist())]
        return ids

    def classifier_inputs(self, rows: Sequence[Keys]) -> tuple[dict[str, Any], Sequence[bool]]:
        return classifier_inputs(rows, self.alphabet, self.top_ids), [False] * len(rows)

    def sample_text(self) -> str:
        words = self.lexicon.words[-_SAMPLE_WORDS:]
        return " ".join([*words, "".join(words[-3:])])
