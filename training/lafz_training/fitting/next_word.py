"""Add n-grams to a bundle, and the ranker that weighs them against the network."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from lafz.bundles.lexicon import ABSENT
from lafz.bundles.manifest import NEXT_WORD_RANKER, NGRAMS, Counted, Scores
from lafz.jobs.next_word.evidence import TOKENS_RECALLED, Shortlister, Shortlists
from lafz.jobs.next_word.guess import Query
from lafz.jobs.next_word.predictor import Typing
from lafz.jobs.parts import Parts
from lafz.jobs.ranking import stack
from lafz.text.forms import normalise
from lafz.text.scripts import is_word_in
from lafz.text.tokens import LINE_START
from lafz_training.export.draft import Draft
from lafz_training.fitting.counting import count_ngrams, lone_ngrams
from lafz_training.fitting.ranking import Example, fit_ranker
from lafz_training.materials import Materials
from lafz_training.recipe import Recipe

_SHARE_WITH_PREFIX = 0.25
_SHARE_WITH_EARLIER_LINES = 0.25
_LONGEST_PREFIX = 4
_CASES_A_RUN = 64
# One stretch of the dev text in five is kept from the ranker, for its scores.
_STRETCH, _ONE_IN = 200, 5


def add_ngrams(draft: Draft, parts: Parts, recipe: Recipe, materials: Materials) -> Scores:
    corpus, rng, settings = materials.corpus, random.Random(recipe.seed), recipe.ngrams
    stream = parts.numbering(corpus.keys)[corpus.stream]
    is_word = parts.numbering.rows[stream] != ABSENT
    order, most = 1 + len(settings.least_counts), settings.lone_ngrams
    spared = lone_ngrams(stream, is_word, order, most) if most else None
    count_ngrams(stream, settings.least_counts, spared).write(draft.folder / NGRAMS)
    draft.update(ngrams=Counted(order=order, features=[]))
    parts.bundle = draft.seal()

    keys = [materials.dev.keys[i] for i in materials.dev.stream.tolist()]
    positions = rng.sample(range(1, len(keys)), len(keys) - 1)
    held_out = [at for at in positions if at // _STRETCH % _ONE_IN == _ONE_IN - 1]
    learned = [at for at in positions if at // _STRETCH % _ONE_IN != _ONE_IN - 1]
    examples: list[Example] = []
    shortlister = Shortlister(parts.guesser, parts.ngrams)
    cases = [_case(parts, keys, at, rng) for at in learned[: settings.examples]]
    for first in range(0, len(cases), _CASES_A_RUN):
        queries, truths = zip(*cases[first : first + _CASES_A_RUN], strict=True)
        listed = shortlister(queries)
        features = list(listed.columns)
        examples += _examples(listed, truths)
    path = draft.folder / NEXT_WORD_RANKER
    fit_ranker(examples, path, steps=settings.steps, seed=recipe.seed, has_prior=True)
    draft.update(ngrams=Counted(order=order, features=features))
    parts.bundle = draft.seal()

    words = [at for at in held_out if is_word_in(keys[at], materials.vocabulary.script)]
    return _scores(parts, keys, words[: settings.examples // _ONE_IN]) if words else {}


def _case(parts: Parts, keys: Sequence[str], at: int, rng: random.Random) -> tuple[Query, int]:
    """Signs and numbers are targets too, so that a word's chance is out of all tokens."""
    row, completions = parts.lexicon.row(keys[at]), None
    if row >= 0 and rng.random() < _SHARE_WITH_PREFIX:
        completions = parts.guesser.completer(keys[at][: rng.randint(1, _LONGEST_PREFIX)])
    before = keys[max(0, at - TOKENS_RECALLED) : at]
    before = before if rng.random() < _SHARE_WITH_EARLIER_LINES else _last_line(before)
    return Query(before, completions), row


def _examples(listed: Shortlists, truths: Sequence[int]) -> Iterator[Example]:
    """A truth that is not listed is among the rest, which come last."""
    features = stack(listed.columns, list(listed.columns))
    rows = np.append(listed.guesses.rows[listed.places], truths)
    for at, truth in enumerate(truths):
        own = listed.owners == at
        yield Example(features[own], int(np.argmax(rows[own] == truth)))


def _last_line(keys: Sequence[str]) -> Sequence[str]:
    starts = [at + 1 for at, key in enumerate(keys) if key == LINE_START]
    return keys[max(starts, default=0) :]


def _scores(parts: Parts, keys: Sequence[str], positions: Sequence[int]) -> Scores:
    lines = (_last_line(keys[max(0, at - TOKENS_RECALLED) : at]) for at in positions)
    offers = parts.predictor().predict([Typing(line, "", 3, True) for line in lines])
    hits = sum(
        keys[at] in [normalise(prediction.word) for prediction in offered]
        for at, offered in zip(positions, offers, strict=True)
    )
    return {"dev_top3_with_ngrams": 100 * hits / len(positions)}
