"""Cases for the context reranker: dev text with planted errors, and words that are sent alone."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from typing import NamedTuple

from lafz.text.scripts import is_word_in
from lafz_training.data.errors.real_errors import Corrected
from lafz_training.data.errors.spelling_pairs import Pair
from lafz_training.data.errors.text_errors import ErrorPlanter, Planted
from lafz_training.dataset import Dataset
from lafz_training.recipe import SpellingRecipe
from lafz_training.spelling.examples import real_share, running_words
from lafz_training.spelling.likely_slips import LikelySlips
from lafz_training.toolkit import spelling

_RUN_LENGTH = 200
_CARELESSNESS = (0, 1, 2, 4)  # of a run's writer, in times the recipe's error rate
_TOKENS_PER_TEXT = 12  # on average, where a run is cut into short texts
_SHARE_IN_SHORT_TEXTS = 0.3
# Whoever asks about one word alone, as in a search box, has more cause to doubt it.
_ERROR_RATE_ALONE = 0.3
_WEIGHT_ALONE = 0.1  # against 1 for running text
_TOKENS_FOR_EACH_ALONE = 50


class Case(NamedTuple):
    described: spelling.InContext
    truth: int  # a hypothesis of its suspect
    weight: float  # the share of words that it stands for


@dataclass(frozen=True)
class CaseMaker:
    dataset: Dataset
    recipe: SpellingRecipe
    describe: spelling.ContextDescriber
    planter: ErrorPlanter
    slips: LikelySlips

    def is_wrong(self, word: str) -> bool:
        """Whether a word of the dev text is itself a typo."""
        return self.describe.is_misspelt(word) or word in self.slips

    def running(self, rng: random.Random) -> list[Case]:
        dev, script = self.dataset.dev, self.dataset.vocabulary.script
        starts = list(range(0, len(dev.stream), _RUN_LENGTH))
        rng.shuffle(starts)
        keys: list[str] = []
        planted: list[Planted] = []
        # A short dev text is read again, with other errors.
        for index in islice(cycle(starts), self.recipe.tuning_words // _RUN_LENGTH + 1):
            clean = [dev.keys[i] for i in dev.stream[index : index + _RUN_LENGTH]]
            rate = self.recipe.error_rate * rng.choice(_CARELESSNESS)
            noisy, found = self.planter.plant(clean, rate, rng)
            planted += [e._replace(start=e.start + len(keys), end=e.end + len(keys)) for e in found]
            keys += noisy
        errors = {index: error for error in planted for index in range(error.start, error.end)}
        weight = 1 / sum(is_word_in(key, script) for key in keys)

        short = range(int(_SHARE_IN_SHORT_TEXTS * len(keys)))
        cuts = sorted({0, *rng.sample(short, len(short) // _TOKENS_PER_TEXT), len(keys)})
        cases = []
        for described in self.describe(keys, cuts):
            suspect = described.suspect
            error = errors.get(suspect.position)
            if error and (error.start, error.end) == (suspect.position, suspect.end):
                cases.append(Case(described, suspect.candidates.hypothesis_of(error.meant), weight))
            # Half of a split word is left out: the suspect that has both halves speaks for it.
            # So is a known misspelling that the dev text has itself.
            elif suspect.end - suspect.position > 1 or not (
                error or self.is_wrong(keys[suspect.position])
            ):
                cases.append(Case(described, spelling.AS_TYPED, weight))
        return cases

    def corrected(self, sentences: Sequence[Corrected], share: float) -> list[Case]:
        """Make cases from sentences that people corrected. Positions count through all of them."""
        keys = [key for sentence in sentences for key in sentence.keys]
        cuts = [0, *accumulate(len(sentence.keys) for sentence in sentences)]
        cases = []
        for described in self.describe(keys, cuts):
            suspect, index = described.suspect, bisect_right(cuts, described.suspect.position) - 1
            sentence, span = (
                sentences[index],
                range(suspect.position - cuts[index], suspect.end - cuts[index]),
            )
            meant = sentence.meant.get(span.start) if len(span) == 1 else None
            truth = suspect.candidates.hypothesis_of(meant or suspect.candidates.typed)
            # Whoever mends one error may leave others.
            is_left = not meant and self.is_wrong(suspect.candidates.typed)
            is_grammar = (
                truth == spelling.NOT_FOUND and suspect.suspicion is spelling.Suspicion.REAL_WORD
            )
            if sentence.rewritten.isdisjoint(span) and not (is_left or is_grammar):
                cases.append(Case(described, truth, share / len(keys)))
        return cases

    def alone(self, rng: random.Random) -> list[Case]:
        """Real errors come from the dev pairs, which the word ranker has not learned."""
        size, misspell = self.recipe.tuning_words // _TOKENS_FOR_EACH_ALONE + 1, self._misspell
        words = [w for w in running_words(self.dataset) if not self.is_wrong(w)]
        pairs = self.dataset.dev_pairs
        real = rng.sample(pairs, min(len(pairs), size))
        wrong, right, share = _ERROR_RATE_ALONE, 1 - _ERROR_RATE_ALONE, real_share(real)
        groups = [
            (real, wrong * share),
            ([Pair(meant, meant) for _, meant in real], right * share),
            ([misspell(word, rng) for word in rng.choices(words, k=size)], wrong * (1 - share)),
            # Few of these are suspects, so it takes more of them.
            ([Pair(word, word) for word in rng.choices(words, k=4 * size)], right * (1 - share)),
        ]
        return [
            Case(
                one,
                one.suspect.candidates.hypothesis_of(group[one.suspect.position].right),
                _WEIGHT_ALONE * weight / len(group),
            )
            for group, weight in groups
            for one in self.describe([pair.wrong for pair in group], range(len(group) + 1))
        ]

    def _misspell(self, word: str, rng: random.Random) -> Pair:
        return Pair(self.planter.misspeller.misspell(word, rng), word)
