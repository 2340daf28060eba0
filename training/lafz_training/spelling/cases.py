"""Cases for the context ranker: dev text with planted errors, and words that are sent alone."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from lafz.jobs.spelling.candidates import AS_TYPED, NOT_FOUND, KnownWords
from lafz.jobs.spelling.doubts import Doubt, DoubtFinder, Suspicion
from lafz.jobs.spelling.hearings import Hearing, Hearings
from lafz.text.scripts import is_word_in
from lafz_training.data.spelling_pairs import Pair
from lafz_training.data.text_errors import ErrorPlanter, Planted
from lafz_training.materials import Materials
from lafz_training.recipe import SpellingRecipe
from lafz_training.spelling.examples import outcome, real_share, running_words

_RUN_LENGTH = 200
_CARELESSNESS = (0, 1, 2, 4)  # of a run's writer, in times the recipe's error rate
_TOKENS_A_TEXT = 12  # on average, where a run is cut into short texts
_SHARE_IN_SHORT_TEXTS = 0.3
# Whoever asks about one word alone, as in a search box, has more cause to doubt it.
_ERROR_RATE_ALONE = 0.3
_WEIGHT_ALONE = 0.1  # against 1 for running text
_TOKENS_FOR_EACH_ALONE = 50


class Case(NamedTuple):
    hearing: Hearing
    truth: int  # an outcome of its doubt
    weight: float  # the share of words that it stands for

    @property
    def heard_truth(self) -> int:
        outcomes = self.hearing.outcomes.tolist()
        return int(outcomes.index(self.truth if self.truth in outcomes else NOT_FOUND))


@dataclass(frozen=True)
class CaseMaker:
    materials: Materials
    recipe: SpellingRecipe
    finder: DoubtFinder
    hearings: Hearings

    def running(self, rng: random.Random) -> list[Case]:
        dev, script = self.materials.dev, self.materials.vocabulary.script
        planter = ErrorPlanter(script, self.materials.misspeller)
        starts = list(range(0, len(dev.stream), _RUN_LENGTH))
        rng.shuffle(starts)
        keys: list[str] = []
        planted: list[Planted] = []
        # A short dev text is read again, with other errors.
        for at in islice(cycle(starts), self.recipe.tuning_words // _RUN_LENGTH + 1):
            clean = [dev.keys[i] for i in dev.stream[at : at + _RUN_LENGTH]]
            rate = self.recipe.error_rate * rng.choice(_CARELESSNESS)
            noisy, found = planter.plant(clean, rate, rng)
            planted += [e._replace(start=e.start + len(keys), end=e.end + len(keys)) for e in found]
            keys += noisy
        errors = {at: error for error in planted for at in range(error.start, error.end)}
        weight = 1 / sum(is_word_in(key, script) for key in keys)

        short = range(int(_SHARE_IN_SHORT_TEXTS * len(keys)))
        cuts = sorted({0, *rng.sample(short, len(short) // _TOKENS_A_TEXT), len(keys)})
        cases = []
        for offset, hearing in self._hear(keys, cuts):
            doubt = hearing.doubt
            span = offset + doubt.position, offset + doubt.end
            error = errors.get(span[0])
            if error and (error.start, error.end) == span:
                cases.append(Case(hearing, outcome(doubt.candidates, error.meant), weight))
            # Half of a split word is left out: the doubt about both halves speaks for it.
            elif not error or doubt.suspicion is Suspicion.APART:
                cases.append(Case(hearing, AS_TYPED, weight))
        return cases

    def alone(self, rng: random.Random) -> list[Case]:
        """Real errors come from the dev pairs, which the first ranker has not learned."""
        size, misspell = self.recipe.tuning_words // _TOKENS_FOR_EACH_ALONE + 1, self._misspell
        words, pairs = running_words(self.materials), self.materials.dev_pairs
        real = rng.sample(pairs, min(len(pairs), size))
        wrong, right, share = _ERROR_RATE_ALONE, 1 - _ERROR_RATE_ALONE, real_share(real)
        groups = [
            (real, wrong * share),
            ([Pair(meant, meant) for _, meant in real], right * share),
            ([misspell(word, rng) for word in rng.choices(words, k=size)], wrong * (1 - share)),
            # Few of these are doubted, so it takes more of them.
            ([Pair(word, word) for word in rng.choices(words, k=4 * size)], right * (1 - share)),
        ]
        return [
            Case(
                hearing,
                outcome(hearing.doubt.candidates, group[at].right),
                _WEIGHT_ALONE * weight / len(group),
            )
            for group, weight in groups
            for at, hearing in self._hear([pair.wrong for pair in group], range(len(group) + 1))
        ]

    def _misspell(self, word: str, rng: random.Random) -> Pair:
        return Pair(self.materials.misspeller.misspell(word, rng), word)

    def _hear(self, keys: Sequence[str], cuts: Sequence[int]) -> Iterator[tuple[int, Hearing]]:
        """Each stretch between two cuts is a text of its own, but a word is ranked only once."""
        known = KnownWords({}, self.finder.outliner)
        rare: dict[int, Doubt] = {
            doubt.position: doubt for doubt in self.finder.doubts([keys], known)[0]
        }
        for start, end in pairwise(cuts):
            own = [replace(rare[at], position=at - start) for at in range(start, end) if at in rare]
            for hearing in self.hearings(keys[start:end], own, known):
                yield start, hearing
