"""The words of a model that reads words by their characters."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.arrays import Floats, Ids
from lafz.bundles.bundle import Bundle
from lafz.bundles.components import VocabularyConfig
from lafz.bundles.lexicon import ABSENT, Lexicon, lexicon_arrays, read_top_words
from lafz.bundles.word_list import Arrays
from lafz.runtime.indexes import Indexes
from lafz.runtime.prefixes import Prefixes, prefix_arrays
from lafz.text.alphabet import Alphabet
from lafz.text.rows import classifier_inputs, encode_rows
from lafz.text.tokens import UNKNOWN_ID, Keys

UNSEEN_COUNT = 0.3  # for a word that the corpus lacks

_SAMPLE_WORDS = 20


class Vocabulary:
    """An id for every token that a model knows: a top word's own, then the lexicon's other rows."""

    def __init__(self, bundle: Bundle, indexes: Indexes) -> None:
        config, self._indexes = bundle.config(VocabularyConfig), indexes
        self.alphabet = Alphabet(config.alphabet, config.word_width)
        self.lexicon = Lexicon.read(bundle, indexes("lexicon", partial(lexicon_arrays, bundle)))
        self.top_words, self.top_counts = read_top_words(bundle)
        self.top_size, self.corpus_size = len(self.top_words), int(self.top_counts.sum())
        self._top_ids = dict(zip(self.top_words, range(self.top_size), strict=True))

        arrays = indexes("ids", self._number)
        self.rows: NDArray[np.int32] = arrays["rows"]  # ABSENT for signs, classes and other scripts
        self.of_rows: NDArray[np.int32] = arrays["of_rows"]
        self.counts: Floats = arrays["counts"]
        # For each row of the lexicon, its count in the corpus and in as much other text.
        self.frequencies: Floats = arrays["frequencies"]
        is_word = self.rows[: self.top_size] != ABSENT
        # Added to the top words' scores, it leaves only words among the best.
        self.word_mask = np.where(is_word, 0, -np.inf).astype(np.float32)
        self.top_word_count = int(is_word.sum())

    def _number(self) -> Arrays:
        lexicon, top_rows = self.lexicon, self.lexicon.rows(self.top_words)
        of_rows = (self.top_size + np.arange(len(lexicon.counts))).astype(np.int32)
        of_rows[top_rows] = np.arange(self.top_size)
        of_rows[ABSENT] = UNKNOWN_ID
        counts = np.concatenate([self.top_counts, lexicon.counts[:-1]]).astype(np.float32)
        counts[UNKNOWN_ID] = 0
        listed = lexicon.per_billion * np.float32(self.corpus_size / 1e9)
        return {
            "rows": np.concatenate([top_rows, np.arange(len(lexicon.words))]).astype(np.int32),
            "of_rows": of_rows,
            "counts": counts,
            "frequencies": (lexicon.counts + listed).astype(np.float32),
        }

    @cached_property
    def prefixes(self) -> Prefixes:
        build = partial(prefix_arrays, self.lexicon.words, self.frequencies[:-1])
        return Prefixes(self._indexes("prefixes", build))

    def count(self, key: str) -> int:
        return self.lexicon.count(key)

    def top_ids(self, keys: Keys) -> NDArray[np.int32]:
        """`UNKNOWN_ID` for a token outside the top list."""
        return np.array([self._top_ids.get(key, UNKNOWN_ID) for key in keys], np.int32)

    def id(self, key: str) -> int:
        return self._top_ids.get(key) or self.of_rows.item(self.lexicon.row(key))

    def ids(self, keys: Keys) -> Ids:
        return np.array(list(map(self.id, keys)), np.intp)

    def classifier_inputs(
        self, rows: Sequence[Keys], learner: Callable[[Keys], Floats] | None = None
    ) -> tuple[dict[str, Any], Sequence[bool]]:
        if learner is None:
            return classifier_inputs(rows, self.alphabet, self.top_ids), [False] * len(rows)
        distinct, inputs = encode_rows(rows)
        own = {"cnnvecs": learner(distinct), "word_ids": self.top_ids(distinct)[inputs["words"]]}
        return inputs | own, [False] * len(rows)

    def sample_text(self) -> str:
        words = [self.lexicon.words[row] for row in range(len(self.lexicon.words))[-_SAMPLE_WORDS:]]
        return " ".join([*words, "".join(words[-3:])])
