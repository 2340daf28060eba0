"""Train the identifier, which tells apart the languages that share a script.

It counts each language's words, and then fits a linear model on features of those counts. The
model must learn from text that the counts have not seen, so the text is cut into folds.
"""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from lafz.bundles.components import IdentifierConfig, ScriptWeights, script_counts
from lafz.bundles.manifest import Scores
from lafz.bundles.word_counts import WordCounts
from lafz_training.detection.language_texts import FOLDS, LanguageText, read_language
from lafz_training.detection.recipe import DetectorRecipe
from lafz_training.detection.texts import Line
from lafz_training.export.draft import Draft
from lafz_training.toolkit import SentenceFeatures

Values = NDArray[np.float64]

_SAMPLES_PER_FOLD = 1000  # of each language; an expected one has five times as many
_LENGTHS = (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 12, 16, 24)
_EXPECTED_PRIOR, _UNKNOWN_PRIOR = 0.65, 0.04  # the other languages share the rest
_TYPO_RATE = 0.15  # of the words, in a third of the samples
_WORDS_FOR_LETTERS = 20_000
# How strongly each language's weights are pulled towards those that all languages share.
_PULL = 2e-3
_DEV_WORDS, _MAX_DEV_LINES = 12, 2000

logger = logging.getLogger(__name__)


class _Examples(NamedTuple):
    features: Values  # by example, language and feature
    targets: NDArray[np.bool_]  # the right answers; the last column is for an unknown language
    is_hidden: NDArray[np.bool_]  # the language that plays an unknown one, and cannot be answered
    weights: Values


def add_identifier(draft: Draft, recipe: DetectorRecipe, data: Path) -> Scores:
    by_script: dict[str, list[LanguageText]] = {}
    read = [read_language(language, data, recipe.seed) for language in recipe.identify]
    for language, text in zip(recipe.identify, read, strict=True):
        if language.has_stray_lines:
            text = text.without_lines_of([one for one in read if one.is_expected])
        by_script.setdefault(text.script, []).append(text)
    models, scores = {}, Scores()
    for script, texts in by_script.items():
        logger.info("Fitting the identifier of the %s script.", script)
        parts = zip(*_examples(texts, random.Random(recipe.seed)), strict=True)
        weights, log_priors = _fit(_Examples(*map(np.concatenate, parts)))
        counts = _count(texts)
        counts.write(draft.folder / script_counts(script))
        models[script] = ScriptWeights(
            languages=[text.language for text in texts],
            weights=weights.round(4).tolist(),
            log_priors=log_priors.round(4).tolist(),
        )
        scores |= _dev_scores(texts, SentenceFeatures(counts.arrays()), weights, log_priors)
    if models:
        draft.add_component(IdentifierConfig(scripts=models))
    return scores


def _count(texts: Sequence[LanguageText], without_fold: int | None = None) -> WordCounts:
    shares = [text.word_shares(without_fold) for text in texts]
    pairs = [
        word_shares | text.pair_shares(without_fold)
        for word_shares, text in zip(shares, texts, strict=True)
    ]
    return WordCounts.of(pairs, [list(share)[:_WORDS_FOR_LETTERS] for share in shares])


def _examples(texts: Sequence[LanguageText], rng: random.Random) -> Iterator[_Examples]:
    """Each other language also plays an unknown one in turn, with its counts taken away."""
    is_expected = np.array([text.is_expected for text in texts] + [False])
    others = max(1, len(texts) - is_expected.sum())

    def examples(features: Values, target: int, prior: float, hidden: int | None) -> _Examples:
        columns, size = np.arange(len(texts) + 1), len(features)
        # The corpora of the expected languages hold one another's lines, so any of them is right.
        targets = is_expected if is_expected[target] else columns == target
        masks = (np.tile(mask, (size, 1)) for mask in (targets, columns == hidden))
        return _Examples(features, next(masks), next(masks), np.full(size, prior / size / FOLDS))

    for fold in range(FOLDS):
        arrays = dict(_count(texts, fold).arrays())
        for index, text in enumerate(texts):
            if not (samples := _samples(text, fold, rng)):
                continue
            features = SentenceFeatures(arrays)(samples)
            if text.is_expected:
                yield examples(features, index, _EXPECTED_PRIOR / is_expected.sum(), None)
                continue
            yield examples(features, index, (1 - _EXPECTED_PRIOR - _UNKNOWN_PRIOR) / others, None)
            counts = np.ascontiguousarray(np.delete(arrays["counts"], index, 1))
            unknown = SentenceFeatures(arrays | {"counts": counts})(samples[::2])
            yield examples(
                np.insert(unknown, index, 0, 1), len(texts), _UNKNOWN_PRIOR / others, index
            )


def _samples(text: LanguageText, fold: int, rng: random.Random) -> list[Line]:
    if not (lines := text.folds[fold]):
        return []
    samples = []
    for line in rng.choices(lines, k=_SAMPLES_PER_FOLD * (5 if text.is_expected else 1)):
        length = rng.choice(_LENGTHS)
        start = rng.randint(0, max(0, len(line) - length))
        rate = _TYPO_RATE * (rng.random() < 1 / 3)
        words = line[start : start + length]
        samples.append([_mistyped(w, line, rng) if rng.random() < rate else w for w in words])
    return samples


def _mistyped(word: str, line: Line, rng: random.Random) -> str:
    """With a letter dropped, added or replaced. A spell checker's input has such words."""
    position, letter = rng.randrange(len(word)), rng.choice(rng.choice(line))
    edit = rng.choice(["", letter, word[position] + letter])
    return word[:position] + edit + word[position + 1 :] or word


def _logits(features: Values, weights: Values, log_priors: Values) -> Values:
    return np.pad(np.einsum("elf,lf->el", features, weights) + log_priors, ((0, 0), (0, 1)))


def _fit(examples: _Examples) -> tuple[Values, Values]:
    """Each language's weights and log prior, by the least cross-entropy."""
    _, languages, width = examples.features.shape
    spread = examples.features.std((0, 1)) + 1e-9
    features = examples.features / spread

    def unpack(parameters: Values) -> tuple[Values, Values, Values]:
        shared, offsets, log_priors = np.split(parameters, [width, -languages])
        return shared, offsets.reshape(languages, width), log_priors

    def loss(parameters: Values) -> tuple[float, Values]:
        shared, offsets, log_priors = unpack(parameters)
        logits = _logits(features, shared + offsets, log_priors) - 1e4 * examples.is_hidden
        probabilities = special.softmax(logits, 1)
        right = probabilities * examples.targets + 1e-300
        total = right.sum(1, keepdims=True)
        slopes = ((probabilities - right / total) * examples.weights[:, None])[:, :-1]
        by_weight = np.einsum("el,elf->lf", slopes, features)
        value = -examples.weights @ np.log(total[:, 0]) + _PULL / 2 * (offsets**2).sum()
        gradient = by_weight.sum(0), (by_weight + _PULL * offsets).ravel(), slopes.sum(0)
        return value, np.concatenate(gradient)

    start = np.zeros((languages + 1) * width + languages)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 400})
    shared, offsets, log_priors = unpack(found.x)
    return (shared + offsets) / spread, log_priors


def _dev_scores(
    texts: Sequence[LanguageText], features: SentenceFeatures, weights: Values, log_priors: Values
) -> Scores:
    """The share of each language's dev lines that their first words put on the right side."""
    expected = [index for index, text in enumerate(texts) if text.is_expected]
    hits: dict[bool, list[NDArray[np.bool_]]] = {}
    for text in texts:
        if lines := [line[:_DEV_WORDS] for line in text.dev[:_MAX_DEV_LINES]]:
            answers = _logits(features(lines), weights, log_priors).argmax(1)
            hit = np.isin(answers, expected) == text.is_expected
            hits.setdefault(text.is_expected, []).append(hit)
    names = {True: "recognised", False: "told_apart"}
    return {
        f"dev_{texts[0].script.lower()}_{names[side]}": 100
        * float(np.mean(list(chain(*side_hits))))
        for side, side_hits in hits.items()
    }
