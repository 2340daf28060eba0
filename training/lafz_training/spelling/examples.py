"""Labelled examples for the word ranker: misspelt words, and rare words that are right."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.lexicon import Lexicon
from lafz.text.edits import EditRules
from lafz.text.scripts import is_word_in
from lafz_training.data.errors.misspeller import Misspeller
from lafz_training.data.errors.spelling_pairs import Pair, learn_rules
from lafz_training.dataset import Dataset
from lafz_training.fitting.ranking import Example
from lafz_training.recipe import SpellingRecipe
from lafz_training.spelling.likely_slips import LikelySlips
from lafz_training.toolkit import spelling

_FOLDS = 5
# Generated errors make up for a short list of real ones; at this length each has half the say.
_PAIRS_FOR_HALF = 300
_MAX_REAL_SHARE = 0.7


def real_share(pairs: Sequence[Pair]) -> float:
    return min(len(pairs) / (len(pairs) + _PAIRS_FOR_HALF), _MAX_REAL_SHARE)


def running_words(dataset: Dataset) -> list[str]:
    """Return the dev text's words. The corpus's would mislead, since the lexicon has them all."""
    dev = dataset.dev
    native = [is_word_in(key, dataset.vocabulary.script) for key in dev.keys]
    return [dev.keys[i] for i in dev.stream.tolist() if native[i]]


@dataclass(frozen=True)
class ExampleMaker:
    dataset: Dataset
    pairs: Sequence[Pair]  # real ones
    misspeller: Misspeller
    lexicon: Lexicon
    slips: LikelySlips
    is_trusted: NDArray[np.bool_]
    describer: spelling.WordDescriber
    error_models: Mapping[str, EditRules]

    def training(self, recipe: SpellingRecipe, rng: random.Random) -> list[Example]:
        pairs, misspell = self.pairs, self.misspeller.misspell
        share = real_share(pairs)
        words = [w for w in running_words(self.dataset) if w not in self.slips]
        rare = [word for word in words if self._is_rare(word)]
        kept = [Pair(word, word) for word in rng.sample(rare, min(len(rare), recipe.examples))]
        # Errors fall on long and rare words more than on the commonest, so half are drawn by type.
        pools = words, sorted(set(words))
        meant = [rng.choice(pools[i % 2]) for i in range(recipe.examples)]
        generated = [Pair(misspell(word, rng), word) for word in meant]
        return [
            *self.describe(kept, (1 - recipe.error_rate) * len(rare) / len(words)),
            *self.describe(generated, recipe.error_rate * (1 - share)),
            *self._real(
                rng.sample(pairs, min(len(pairs), recipe.examples)), recipe.error_rate * share
            ),
        ]

    def describe(self, pairs: Sequence[Pair], share: float) -> Iterator[Example]:
        """`share` is spread over the pairs. Those that the checker would never suspect drop out."""
        rare = [pair for pair in pairs if self._is_rare(pair.wrong)]
        described = self.describer([pair.wrong for pair in rare], self.error_models)
        for pair, (features, candidates) in zip(rare, described, strict=True):
            yield Example(features, candidates.hypothesis_of(pair.right), share / len(pairs))

    def _real(self, pairs: Sequence[Pair], share: float) -> Iterator[Example]:
        """Describe real errors.

        Each fold uses edit rules from the other folds, as a new error would.
        """
        for fold in range(_FOLDS if pairs else 0):
            rules = learn_rules([pair for pair in self.pairs if _fold(pair) != fold], 1)
            maker = replace(self, error_models={**self.error_models, "observed": rules})
            held = [pair for pair in pairs if _fold(pair) == fold]
            yield from maker.describe(held, share * len(held) / len(pairs))

    def _is_rare(self, word: str) -> bool:
        is_rare = not self.is_trusted[self.lexicon.row(word)]
        return is_rare and is_word_in(word, self.dataset.vocabulary.script)


def _fold(pair: Pair) -> int:
    return zlib.crc32(pair.right.encode()) % _FOLDS
