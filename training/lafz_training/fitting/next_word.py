"""Add n-grams to a bundle, and the ranker that weighs them against the network."""

import random
from collections.abc import Sequence

from lafz.bundles.components import NGRAMS, NgramsConfig
from lafz.bundles.lexicon import ABSENT
from lafz.bundles.manifest import Scores
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START
from lafz.toolkit import Components, next_word
from lafz_training.data.corpus import Corpus
from lafz_training.dataset import Dataset
from lafz_training.export.draft import Draft
from lafz_training.fitting.counting import count_ngrams, lone_ngrams
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.recipe import NgramRecipe, Recipe

_SHARE_WITH_PREFIX = 0.25
_SHARE_WITH_EARLIER_LINES = 0.25
_LONGEST_PREFIX = 4
_HISTORY = 100  # tokens
# One stretch of the dev text in five is kept from the ranker, for its scores.
_STRETCH, _ONE_IN = 200, 5


def add_next_word(draft: Draft, recipe: Recipe, dataset: Dataset) -> Scores:
    _add_ngrams(draft, recipe.ngrams, dataset.corpus)
    rng, settings, components = random.Random(recipe.seed), recipe.ngrams, Components(draft.seal())
    keys = [dataset.dev.keys[i] for i in dataset.dev.stream.tolist()]
    positions = rng.sample(range(1, len(keys)), len(keys) - 1)
    held_out = [at for at in positions if at // _STRETCH % _ONE_IN == _ONE_IN - 1]
    learned = [at for at in positions if at // _STRETCH % _ONE_IN != _ONE_IN - 1]
    cases = [_case(components, keys, at, rng) for at in learned[: settings.examples]]
    features, described = next_word.describe(components, _HISTORY, cases)
    examples, path = [Example(*one) for one in described], draft.folder / next_word.NEXT_WORD_RANKER
    fit_ranker(examples, path, steps=settings.steps, seed=recipe.seed, has_prior=True)
    draft.add_component(next_word.NextWordConfig(features=features, history=_HISTORY))

    words = [at for at in held_out if is_word_in(keys[at], dataset.vocabulary.script)]
    return _scores(draft, keys, words[: settings.examples // _ONE_IN]) if words else {}


def _add_ngrams(draft: Draft, settings: NgramRecipe, corpus: Corpus) -> None:
    vocabulary = Components(draft.seal()).vocabulary
    stream = vocabulary.ids(corpus.keys)[corpus.stream]
    is_word = vocabulary.rows[stream] != ABSENT
    order, most = 1 + len(settings.least_counts), settings.lone_ngrams
    spared = lone_ngrams(stream, is_word, order, most) if most else None
    count_ngrams(stream, settings.least_counts, spared).write(draft.folder / NGRAMS)
    draft.add_component(NgramsConfig(order=order))


def _case(
    components: Components, keys: Sequence[str], at: int, rng: random.Random
) -> next_word.Case:
    """Signs and numbers are targets too, so that a word's chance is out of all tokens."""
    prefix = ""
    if components.vocabulary.lexicon.row(keys[at]) != ABSENT and rng.random() < _SHARE_WITH_PREFIX:
        prefix = keys[at][: rng.randint(1, _LONGEST_PREFIX)]
    before = keys[max(0, at - _HISTORY) : at]
    before = before if rng.random() < _SHARE_WITH_EARLIER_LINES else _last_line(before)
    return next_word.Case(before, prefix, keys[at])


def _last_line(keys: Sequence[str]) -> Sequence[str]:
    starts = [at + 1 for at, key in enumerate(keys) if key == LINE_START]
    return keys[max(starts, default=0) :]


def _scores(draft: Draft, keys: Sequence[str], positions: Sequence[int]) -> Scores:
    cases = [
        next_word.Case(_last_line(keys[max(0, at - _HISTORY) : at]), "", keys[at])
        for at in positions
    ]
    hits = sum(rank < 3 for rank in next_word.ranks(Components(draft.seal()), cases))
    return {"dev_top3_with_ngrams": 100 * hits / len(cases)}
