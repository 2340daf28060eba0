"""The words of a model that reads words by their characters."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.components import WORD_WEIGHTS, VocabularyConfig
from lafz.bundles.lexicon import ABSENT, Lexicon, lexicon_arrays, read_top_words
from lafz.bundles.word_list import Arrays, WordList, word_arrays
from lafz.bundles.word_vectors import WordVectors, word_vector_arrays
from lafz.common.arrays import Ids
from lafz.kernels import Struct, kernel, packed, struct
from lafz.kernels.hashed_ids import hashed_ids_struct
from lafz.runtime.storage.indexes import Indexes
from lafz.runtime.words.int8_rows import Int8Rows
from lafz.runtime.words.prefixes import prefix_arrays
from lafz.text.alphabet import Alphabet
from lafz.text.rows import classifier_inputs
from lafz.text.tokens import UNKNOWN_ID, Keys

UNSEEN_COUNT = 0.3  # for a word that the corpus lacks

_SAMPLE_WORDS = 20
_find_words, _token_ids = kernel("find_words"), kernel("token_ids")


def word_list_struct(words: WordList) -> Struct:
    arrays = {name: words.arrays[name] for name in ("letters", "starts", "table")}
    return struct("WordList", **arrays, size=len(words), slots=len(arrays["table"]))


def struct_of_words(words: Iterable[str]) -> Struct:
    return word_list_struct(WordList(word_arrays(list(words))))


def find_words(words: Struct, keys: Keys) -> Ids:
    """Return each key's row in a word list, or `ABSENT`."""
    _find_words(words, packed(keys), len(keys), rows := np.empty(len(keys), np.intp))
    return rows


class Vocabulary:
    """Gives each known token an id. The top words come first, and then the rest of the lexicon."""

    def __init__(self, bundle: Bundle, indexes: Indexes) -> None:
        config, self._indexes = bundle.config(VocabularyConfig), indexes
        self.alphabet = Alphabet(config.alphabet, config.word_width)
        self.lexicon = lexicon = Lexicon.read(
            bundle, indexes("lexicon", partial(lexicon_arrays, bundle))
        )
        arrays = indexes("top-words", partial(_top_word_arrays, bundle, lexicon))
        self.top_words = WordList(arrays)
        self.top_counts: NDArray[np.int32] = arrays["counts"]
        self.top_size, self.corpus_size = len(self.top_words), int(self.top_counts.sum())
        self.billions = self.corpus_size / 1e9
        # ABSENT for signs, classes and other scripts.
        self.top_rows: NDArray[np.int32] = arrays["rows"]
        is_word = self.top_rows != ABSENT
        # Added to the top words' scores, it leaves only words among the best.
        self.word_mask = np.where(is_word, 0, -np.inf).astype(np.float32)
        self.word_vectors: WordVectors | None = None  # unless the graphs hold the table themselves
        if WORD_WEIGHTS in bundle.manifest.files:
            read = partial(word_vector_arrays, bundle, self.top_size)
            self.word_vectors = table = WordVectors(**indexes("word-vectors", read))
            self._vector_rows = Int8Rows(table.steps, table.scales)
        self.top_struct, self._words = map(word_list_struct, (self.top_words, lexicon.words))
        self.struct = struct(
            "Vocabulary",
            top_words=self.top_struct,
            lexicon=self._words,
            top_rows=self.top_rows,
            top_counts=self.top_counts,
            counts=lexicon.counts,
            per_billion=lexicon.per_billion,
            marks=lexicon.marks,
        )

    @cached_property
    def prefixes(self) -> Struct:
        def build() -> Arrays:
            frequencies = self.lexicon.counts + self.lexicon.per_billion * self.billions
            return prefix_arrays(self.lexicon.words, frequencies[:-1].astype(np.float32))

        return hashed_ids_struct(self._indexes("prefixes", build))

    def frequency(self, row: int) -> float:
        """Return a word's count in the corpus, plus its count in as much text of the frequency
        lists.
        """
        return self.lexicon.counts.item(row) + self.lexicon.per_billion.item(row) * self.billions

    def count(self, key: str) -> int:
        return self.lexicon.count(key)

    def rows(self, keys: Keys) -> Ids:
        """Return each key's row in the lexicon, or `ABSENT`."""
        return find_words(self._words, keys)

    def top_ids(self, keys: Keys) -> NDArray[np.int32]:
        """Return each token's id, or `UNKNOWN_ID` for one that is not a top word."""
        return np.maximum(find_words(self.top_struct, keys), UNKNOWN_ID).astype(np.int32)

    def ids(self, keys: Keys) -> Ids:
        _token_ids(self.struct, packed(keys), len(keys), ids := np.empty(len(keys), np.intp))
        return ids

    def word_inputs(self, ids: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
        """Return a graph's input for top words: their vectors, or ids if it holds the table."""
        if self.word_vectors is None:
            return {"word_ids": ids}
        return {"word_vectors": self._vector_rows.take(ids)}

    def classifier_inputs(self, rows: Sequence[Keys]) -> tuple[dict[str, Any], Sequence[bool]]:
        return classifier_inputs(rows, self.alphabet, self.top_ids), [False] * len(rows)

    def sample_text(self) -> str:
        words = [self.lexicon.words[row] for row in range(len(self.lexicon.words))[-_SAMPLE_WORDS:]]
        return " ".join([*words, "".join(words[-3:])])


def _top_word_arrays(bundle: Bundle, lexicon: Lexicon) -> Arrays:
    words, counts = read_top_words(bundle)
    numbers = {"counts": counts.astype(np.int32), "rows": lexicon.rows(words).astype(np.int32)}
    return {**word_arrays(words), **numbers}
