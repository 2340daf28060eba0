"""Gather the words that a rare word may stand for: by phonetic key, and by CNNvec."""

from collections.abc import Iterator, Sequence

import numpy as np

from lafz.bundles.lexicon import Mark
from lafz.common.arrays import Floats
from lafz.jobs.spelling.candidates.known_words import KnownWords
from lafz.jobs.spelling.candidates.phonetic import PhoneticEncoder
from lafz.jobs.spelling.candidates.similar_words import similar_words_struct
from lafz.jobs.spelling.rules import Rules
from lafz.jobs.spelling.schema import Search
from lafz.jobs.spelling.suspects import Candidates
from lafz.kernels import (
    NULL,
    Struct,
    address_of,
    array_of,
    constant,
    kernel,
    packed,
    struct,
    written,
)
from lafz.runtime.components import Components
from lafz.text.tokens import Keys

_OTHER_HYPOTHESES = constant("OTHER_HYPOTHESES")
_find_strongest, _find = kernel("find_strongest"), kernel("find_candidates")
_list_unmeasured, _measure = kernel("list_unmeasured"), kernel("measure_candidates")
_words, _batches, _hypotheses = array_of("RareWord"), array_of("RareWords"), array_of("Hypothesis")
_rows, _bytes = array_of("int32_t"), array_of("char")


class RareWords:
    """Some rare words and their hypotheses, in the kernels' arrays."""

    def __init__(self, keys: Keys, rules: Rules, known: KnownWords, capacity: int) -> None:
        self.keys, self.packed = keys, packed(keys)
        facts = []
        for key in keys:
            analysis, nearby = rules.analyse(key), known.near(key)
            counts = analysis.lemma_count, analysis.compound_count
            facts.append((*counts, analysis.is_regular, len(nearby), nearby))
        self._words, size = _words(facts), len(keys) * capacity
        self._held = _hypotheses(size), _rows(size), known.struct
        self.struct = _batches([(self._words, len(keys), capacity, *self._held)])
        self.size = 0  # of all their hypotheses, once those are found
        self.directions: Floats | None = None  # each word's CNNvec at unit length, if it was needed

    def items(self) -> Iterator[tuple[str, Struct]]:
        """Yield each key with its `Hypotheses`, which last only as long as this does."""
        for key, word in zip(self.keys, self._words, strict=True):
            yield key, address_of(word, "hypotheses")


class CandidateFinder:
    def __init__(
        self, components: Components, encoder: PhoneticEncoder, search: Search, rules: Rules
    ) -> None:
        self._vocabulary, self._rules = components.vocabulary, rules
        self._encode, self._nearest = components.word_encoder, components.nearest
        self._capacity = search.kept + _OTHER_HYPOTHESES
        lexicon = self._vocabulary.lexicon
        self._struct = struct(
            "Finder",
            vocabulary=self._vocabulary.struct,
            similar=similar_words_struct(lexicon, encoder, components.indexes, search),
            nearest=self._nearest.struct,
        )

    def find(self, typed: Keys, known: KnownWords) -> RareWords:
        """Find each word's candidates. Those that are top words get their cosines."""
        words = RareWords(typed, self._rules, known, self._capacity)
        words.directions = self._encode(words.packed).cnnvecs
        scratch = self._nearest.scratch()
        words.size = _find(self._struct, words.struct, words.packed, words.directions, scratch)
        return words

    def find_strongest(self, typed: Keys, known: KnownWords) -> RareWords:
        """Find only the candidates that are common and near enough to outweigh the typed word."""
        words = RareWords(typed, self._rules, known, self._capacity)
        words.size = _find_strongest(self._struct, words.struct, words.packed)
        return words

    def measure(self, words: RareWords, wanted: Struct) -> None:
        """Compute the missing cosines. `wanted` is a C array with a flag for each hypothesis."""
        if size := _list_unmeasured(words.struct, wanted, NULL):
            _list_unmeasured(words.struct, wanted, keys := _bytes(size))
            cnnvecs = self._encode(written(keys, size)).cnnvecs
            _measure(words.struct, wanted, words.directions, cnnvecs, cnnvecs.shape[1])

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return the cosine of each pair's CNNvecs."""
        if not pairs:
            return []
        directions = self._directions([key for pair in pairs for key in pair])
        cosines = np.vecdot(directions[::2], directions[1::2]).tolist()
        return [max(-1.0, min(1.0, cosine)) for cosine in cosines]

    def _directions(self, keys: Keys) -> Floats:
        cnnvecs = self._encode(packed(keys)).cnnvecs
        directions: Floats = cnnvecs / (np.sqrt(np.vecdot(cnnvecs, cnnvecs))[:, None] + 1e-12)
        return directions

    def nearest(self, typed: str, known: KnownWords, count: int) -> Candidates:
        """Rank the top words and the known words by cosine alone, as the paper's corrector does."""
        (direction,), vocabulary = self._directions([typed]), self._vocabulary
        ids = self._nearest(direction, count + 1, self._nearest.size)
        top_words = map(vocabulary.top_words.__getitem__, ids)
        words = [word for word in top_words if not vocabulary.lexicon.has(word, Mark.MISSPELT)]
        words += map(known.keys.__getitem__, known.near(typed))
        found = dict(zip(words, self.similarities([(typed, key) for key in words]), strict=True))
        found.pop(typed, None)
        keys = sorted(found, key=lambda key: -found[key])[:count]
        return Candidates(typed, keys, [found[key] for key in keys])
