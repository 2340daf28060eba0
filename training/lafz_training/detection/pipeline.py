"""From a detector's recipe to its bundle. It counts words, and fits a few weights on dev."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from lafz.bundles.components import ENGLISH_WORDS, WORD_COUNTS, DetectorConfig
from lafz.bundles.manifest import Manifest
from lafz.bundles.word_counts import WordCounts
from lafz.text.normal_form import newest_version
from lafz.text.scripts import LATIN
from lafz_training.detection.identifier import add_identifier
from lafz_training.detection.recipe import DetectorRecipe
from lafz_training.detection.texts import Texts, read_texts, shares_of
from lafz_training.export.draft import check_destination, drafting, new_manifest
from lafz_training.toolkit import LatinDetector, text_features, word_features

_MAX_WORDS = 10  # of a text that the weights learn from
_MAX_TEXTS = 1500  # for each language
_MAX_PLAIN_TEXTS = 50
_ENGLISH_WORDS = 30_000
_LABELLED_WEIGHT = 0.5  # of the words that people labelled, beside all of a language's text
_LOAN_RATIO = 3  # a word is native to a language if it is this much commoner there than in English


def build_detector(recipe: DetectorRecipe, data: Path, destination: Path) -> Manifest:
    check_destination(destination)
    languages, texts = [entry.language for entry in recipe.detect], read_texts(recipe.detect, data)
    manifest = new_manifest(
        recipe, script=LATIN, normal_form=newest_version(recipe.language), architecture="counts"
    )
    with drafting(destination, manifest) as draft:
        _count_words(texts).write(draft.folder / WORD_COUNTS)
        draft.write_table(ENGLISH_WORDS, ("word", "per_billion"), _english_words(texts))
        draft.add_component(DetectorConfig(languages=languages, text_weights=[], word_weights=[]))
        detector = LatinDetector(draft.seal())
        text_weights, for_texts = _fit_texts(detector, texts, recipe.seed)
        word_weights, for_words = _fit_words(detector, texts)
        draft.add_component(
            DetectorConfig(
                languages=languages, text_weights=text_weights, word_weights=word_weights
            )
        )
        scores = {"dev_text_accuracy": for_texts, "dev_word_accuracy": for_words}
        draft.set_scores(scores | add_identifier(draft, recipe, data))
    return draft.manifest


def _count_words(languages: Sequence[Texts]) -> WordCounts:
    shares = []
    for index, texts in enumerate(languages):
        sentences = (
            one for source in ([texts] if index else languages) for one in source.mixed_train
        )
        labelled = Counter(
            word for word, is_english in chain(*sentences) if is_english is (not index)
        )
        parts = [(1, Counter(chain(*texts.train))), (1, texts.word_counts)]
        shares.append(shares_of([*parts, (_LABELLED_WEIGHT, labelled)]))
    english = shares[0]
    own_words = [
        [
            w
            for w, share in language_shares.items()
            if language_shares is english or english.get(w, 0) < share / _LOAN_RATIO
        ]
        for language_shares in shares
    ]
    return WordCounts.of(shares, own_words)


def _english_words(languages: Sequence[Texts]) -> list[tuple[str, int]]:
    """The dictionary's commonest, with more weight on those that South Asians borrow."""
    english, *others = languages
    listed = english.word_counts or Counter(chain(*english.train))
    labelled = chain(*(sentence for texts in others for sentence in texts.mixed_train))
    loans = Counter(word for word, is_english in labelled if is_english)
    shares = shares_of(
        [(1, listed), (1, Counter(chain(*english.train))), (_LABELLED_WEIGHT, loans)]
    )
    commonest = sorted((w for w in listed if w.isalpha()), key=lambda word: -shares[word])
    return [(word, math.ceil(1e9 * shares[word])) for word in sorted(commonest[:_ENGLISH_WORDS])]


def _fit_texts(
    detector: LatinDetector, languages: Sequence[Texts], seed: int
) -> tuple[list[list[float]], float]:
    rng, rows, truths = random.Random(seed), [], []
    for index, texts in enumerate(languages):
        for words in rng.choices(texts.dev, k=_MAX_TEXTS):
            start = words[: rng.randint(1, _MAX_WORDS)]
            rows.append(text_features(detector.evidence(start)))
            truths.append(index)
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, truths)
    weights = np.vstack([np.zeros_like(fitted.coef_[0]), *fitted.coef_])[-len(languages) :]
    return weights.round(4).tolist(), 100 * fitted.score(rows, truths)


def _fit_words(detector: LatinDetector, languages: Sequence[Texts]) -> tuple[list[float], float]:
    rows, truths = [], []
    for index, texts in enumerate(languages):
        # With no labels, every word of a language's texts counts as a word of that language.
        plain = ([(word, not index) for word in words] for words in texts.dev[:_MAX_PLAIN_TEXTS])
        for sentence in texts.mixed_dev or plain:
            features = word_features(detector.evidence([word for word, _ in sentence]), index or 1)
            known = [i for i, (_, is_english) in enumerate(sentence) if is_english is not None]
            rows += list(features[known])
            truths += [sentence[i][1] for i in known]
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, truths)
    return fitted.coef_[0].round(4).tolist(), 100 * fitted.score(rows, truths)
