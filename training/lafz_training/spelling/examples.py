"""Labelled examples for the spelling ranker: misspelt words, and rare words that are right."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lafz.jobs.ranking import stack
from lafz.jobs.spelling.candidates import (
    AS_TYPED,
    FIRST_CANDIDATE,
    NOT_FOUND,
    CandidateFinder,
    Candidates,
    KnownWords,
)
from lafz.jobs.spelling.doubts import WORDS_A_RUN
from lafz.jobs.spelling.edit_costs import EditCosts
from lafz.jobs.spelling.features import Describer
from lafz.text.edits import EditRules
from lafz.text.scripts import is_word_in
from lafz_training.data.spelling_pairs import Pair, learn_rules
from lafz_training.fitting.ranking import Example
from lafz_training.materials import Materials
from lafz_training.recipe import SpellingRecipe

_FOLDS = 5
# Generated errors make up for a short list of real ones; at this length each has half the say.
_PAIRS_FOR_HALF = 300
_MOST_REAL_SHARE = 0.7


def real_share(pairs: Sequence[Pair]) -> float:
    return min(len(pairs) / (len(pairs) + _PAIRS_FOR_HALF), _MOST_REAL_SHARE)


def outcome(candidates: Candidates, meant: str) -> int:
    if meant == candidates.typed:
        return AS_TYPED
    return FIRST_CANDIDATE + candidates.keys.index(meant) if meant in candidates.keys else NOT_FOUND


def running_words(materials: Materials) -> list[str]:
    """The dev text's words. The corpus's own would mislead: the lexicon has every one of them."""
    dev = materials.dev
    native = [is_word_in(key, materials.vocabulary.script) for key in dev.keys]
    return [dev.keys[i] for i in dev.stream.tolist() if native[i]]


@dataclass(frozen=True)
class ExampleMaker:
    materials: Materials
    finder: CandidateFinder
    describer: Describer
    error_models: Mapping[str, EditRules]

    @property
    def features(self) -> list[str]:
        word = self.describer.lexicon.words[0]
        return list(self.describer.columns(self.finder.find([word], self._none), self._none))

    def training(self, recipe: SpellingRecipe, rng: random.Random) -> list[Example]:
        pairs, misspell = self.materials.pairs, self.materials.misspeller.misspell
        share = real_share(pairs)
        words = running_words(self.materials)
        rare = [word for word in words if self._is_doubted(word)]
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
        """`share` is spread over the pairs. Those that the checker would never doubt drop out."""
        doubted = [pair for pair in pairs if self._is_doubted(pair.wrong)]
        for first in range(0, len(doubted), WORDS_A_RUN):
            run = doubted[first : first + WORDS_A_RUN]
            found = self.finder.find([pair.wrong for pair in run], self._none)
            self.finder.measure(found)
            columns = self.describer.columns(found, self._none)
            features = stack(columns, list(columns))
            for pair, span in zip(run, found.spans(), strict=True):
                truth = outcome(found.candidates(span), pair.right)
                yield Example(features[span], truth, share / len(pairs))

    def _real(self, pairs: Sequence[Pair], share: float) -> Iterator[Example]:
        """Each fold is described by rules from the others, as a new error will be."""
        for fold in range(_FOLDS if pairs else 0):
            rules = learn_rules([pair for pair in self.materials.pairs if _fold(pair) != fold], 1)
            edit_costs = EditCosts({**self.error_models, "observed": rules})
            maker = replace(self, describer=replace(self.describer, edit_costs=edit_costs))
            held = [pair for pair in pairs if _fold(pair) == fold]
            yield from maker.describe(held, share * len(held) / len(pairs))

    def _is_doubted(self, word: str) -> bool:
        is_rare = self.describer.lexicon.count(word) < self.describer.trusted_count
        return is_rare and is_word_in(word, self.materials.vocabulary.script)

    @property
    def _none(self) -> KnownWords:
        return KnownWords({}, self.describer.outliner)


def _fold(pair: Pair) -> int:
    return zlib.crc32(pair.right.encode()) % _FOLDS
