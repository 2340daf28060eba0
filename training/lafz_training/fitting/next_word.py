"""Add n-grams to a bundle, and the ranker that weighs them against the network."""

import json
import random
from collections.abc import Sequence

from lafz.bundles.components import NGRAMS, NgramsConfig
from lafz.bundles.lexicon import ABSENT
from lafz.bundles.manifest import Scores
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START
from lafz_training.data.corpus import Corpus
from lafz_training.dataset import Dataset
from lafz_training.export.draft import Draft
from lafz_training.fitting.counting import count_ngrams
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.fitting.slips import slips_of
from lafz_training.recipe import NgramRecipe, Recipe
from lafz_training.toolkit import Components, next_word

_SHARES = (0.45, 0.4, 0.15)  # of the ranker's examples: the corpus, posts, and chat
_MAX_READINGS = 3
_SHARE_WITH_PREFIX = 0.45
_SHARE_WITH_EARLIER_LINES = 0.25
_PREFIX_LENGTHS = (1, 1, 1, 2, 2, 3, 4)
_HISTORY = 100  # tokens
# One stretch of the dev text in five is kept from the ranker, for its scores.
_STRETCH, _ONE_IN = 200, 5


def add_next_word(draft: Draft, recipe: Recipe, dataset: Dataset) -> Scores:
    rng, settings, everyday = random.Random(recipe.seed), recipe.ngrams, dataset.everyday
    _add_ngrams(draft, settings, dataset.corpus)
    draft.write_text(next_word.SLIPS, json.dumps(slips_of(dataset), ensure_ascii=False))
    components = Components(draft.seal())
    if everyday:
        stream = components.vocabulary.ids(everyday.text.keys)[everyday.text.stream]
        table = count_ngrams(stream, settings.everyday_least_counts, shortest=1)
        table.write(draft.folder / next_word.EVERYDAY_NGRAMS)
        components = Components(draft.seal())
    order = len(settings.everyday_least_counts) if everyday else 0
    config = next_word.NextWordConfig(
        features=[], history=_HISTORY, everyday_order=order, has_slips=True
    )

    examples: list[Example] = []
    for dev, share in zip(
        [dataset.dev, *(everyday.dev if everyday else ())], _SHARES, strict=False
    ):
        keys = _keys(dev)
        learned = [
            index
            for index in range(1, len(keys))
            if dev is not dataset.dev or not _is_held_out(index)
        ]
        # A short text is read several times, each with other prefixes.
        positions = rng.sample(
            learned * _MAX_READINGS, min(_MAX_READINGS * len(learned), settings.examples)
        )
        features, described = next_word.describe(
            components, config, [_case(components, keys, index, rng) for index in positions]
        )
        examples += [Example(*one, share / len(described)) for one in described]
    path = draft.folder / next_word.NEXT_WORD_RANKER
    fit_ranker(examples, path, steps=settings.steps, seed=recipe.seed, has_prior=True)
    draft.add_component(config.model_copy(update={"features": features}))

    keys, script = _keys(dataset.dev), dataset.vocabulary.script
    words = [
        index for index, key in enumerate(keys) if _is_held_out(index) and is_word_in(key, script)
    ]
    chosen = rng.sample(words, min(len(words), 1 + settings.examples // _ONE_IN))
    return _scores(draft, keys, chosen) if words else {}


def _keys(text: Corpus) -> list[str]:
    return [text.keys[i] for i in text.stream.tolist()]


def _is_held_out(position: int) -> bool:
    return position // _STRETCH % _ONE_IN == _ONE_IN - 1


def _add_ngrams(draft: Draft, settings: NgramRecipe, corpus: Corpus) -> None:
    vocabulary = Components(draft.seal()).vocabulary
    stream = vocabulary.ids(corpus.keys)[corpus.stream]
    count_ngrams(stream, settings.least_counts).write(draft.folder / NGRAMS)
    draft.add_component(NgramsConfig(order=1 + len(settings.least_counts)))


def _case(
    components: Components, keys: Sequence[str], index: int, rng: random.Random
) -> next_word.Case:
    """Make a training case.

    Signs and numbers are targets too, so probabilities cover all tokens.
    """
    prefix = ""
    if (
        components.vocabulary.lexicon.row(keys[index]) != ABSENT
        and rng.random() < _SHARE_WITH_PREFIX
    ):
        prefix = keys[index][: rng.choice(_PREFIX_LENGTHS)]
    before = keys[max(0, index - _HISTORY) : index]
    before = before if rng.random() < _SHARE_WITH_EARLIER_LINES else _last_line(before)
    return next_word.Case(before, prefix, keys[index])


def _last_line(keys: Sequence[str]) -> Sequence[str]:
    starts = [index + 1 for index, key in enumerate(keys) if key == LINE_START]
    return keys[max(starts, default=0) :]


def _scores(draft: Draft, keys: Sequence[str], positions: Sequence[int]) -> Scores:
    cases = [
        next_word.Case(_last_line(keys[max(0, index - _HISTORY) : index]), "", keys[index])
        for index in positions
    ]
    hits = sum(rank < 3 for rank in next_word.ranks(Components(draft.seal()), cases))
    return {"dev_top3_with_ngrams": 100 * hits / len(cases)}
