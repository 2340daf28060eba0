"""The kernels that turn words into evidence for a language, each against plain Python."""

import math
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.bundles.components import IdentifierConfig, script_counts
from lafz.bundles.word_counts import WordCounts, WordProbabilities
from lafz.common.arrays import softmax
from lafz.common.slices import finish
from lafz.kernels import field_names
from lafz.runtime.detection.detector import Detector
from lafz.runtime.detection.identifier import SentenceFeatures, identifier_key
from lafz.runtime.detection.latin import text_features
from lafz.runtime.detection.script_languages import among_neighbours

WORDS = ["है", "और", "आहे", "आणि", "सरकार", "विश्वविद्यालय", "नवीन"]
SHARES = [
    {"है": 0.125, "और": 0.03125, "सरकार": 2**-10, "है और": 2**-8},
    {"आहे": 0.125, "सरकार": 2**-9},
]
ARRAYS = WordCounts.of(SHARES, [WORDS[:2], WORDS[2:5]]).arrays()

sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)


def against_the_mean(entry, language):
    shares = [column.get(entry, 0) for column in SHARES]
    return math.log((shares[language] + 3e-5) / (np.mean(shares) + 3e-5))


def word_features(before, word, language):
    whole, by_letters = WordProbabilities(ARRAYS)([word])[0]
    vote, letter_vote = softmax(whole)[language], softmax(by_letters)[language]
    share = SHARES[language].get(word)
    return {
        "soft_vote": math.log(vote + 0.1),
        "vote": math.log(vote + 1e-3),
        "hard_vote": math.log(vote + 1e-6),
        "soft_letter_vote": math.log(letter_vote + 0.05),
        "letter_vote": math.log(letter_vote + 1e-4),
        "letter_fit": max(by_letters[language] / (len(word) + 1), -5),
        "seen": bool(share),
        "seen_long": min(len(word), 8) / 8 if share else 0,
        "commonness": (math.log(share) + 11) / 8 if share else 0,
        "unseen_short": not share and len(word) <= 3,
        "common_word_vote": against_the_mean(word, language),
        "common_pair_vote": against_the_mean(f"{before} {word}", language),
        "words": 1,
    }


@given(st.lists(sentences, min_size=1, max_size=3))
def test_a_sentences_features_are_sums_over_its_words(batch):
    for sentence, found in zip(batch, SentenceFeatures(ARRAYS)(batch), strict=True):
        words = [word for word, _ in groupby(sentence)]
        for language, row in enumerate(found):
            sums = Counter()
            for before, word in pairwise(["", *words]):
                sums.update(word_features(before, word, language))
            expected = [sums[name] / len(words) ** 0.3 for name in field_names("LanguageFeatures")]
            assert row.tolist() == pytest.approx(expected, abs=0.02)


@given(sentences)
def test_a_texts_votes_are_the_logs_of_its_words_shares(words):
    evidence = WordProbabilities(ARRAYS)(words)
    shares = np.array([softmax(whole) for whole, _ in evidence])
    votes = [np.log(shares + floor).sum(0) / len(words) ** 0.4 for floor in (0.1, 0.001)]
    assert text_features(evidence) == pytest.approx([*np.concatenate(votes), 1])


@given(st.lists(st.text("है\u064e\u0640a", min_size=1, max_size=8), min_size=1, max_size=4))
def test_the_kernel_drops_optional_marks_and_stretched_letters(words):
    plain = list(map(identifier_key, words))
    assume(plain == list(map(identifier_key, plain)))
    describe = SentenceFeatures(ARRAYS)
    assert (describe([words]) == describe([plain])).all()


@pytest.fixture(scope="module")
def latin_models():
    bundle = read_bundle(SHIPPED / "language-detector")
    model = bundle.config(IdentifierConfig).scripts["Latin"]
    with bundle.open(script_counts("Latin")) as file:
        describe = SentenceFeatures(WordCounts.read(file, len(model.languages)).arrays())
    return Detector(bundle), model, describe


LATIN_WORDS = "the is hai nahi ami bhalo très année saya tidak nahiii xq"


@given(st.lists(st.sampled_from(LATIN_WORDS.split()), min_size=1, max_size=6))
def test_the_latin_detector_divides_what_the_identifier_gives_to_its_languages(latin_models, words):
    detector, model, describe = latin_models
    script, latin = detector.languages_of("Latin"), detector.latin
    logits = (describe([words])[0] * model.weights).sum(1) + model.log_priors
    expected = dict(zip([*model.languages, "und"], softmax(np.append(logits, 0)), strict=True))
    share = sum(expected.get(language, 0) for language in latin.languages)
    divided = share * latin.probabilities(latin.evidence(words))
    expected |= dict(zip(latin.languages, divided, strict=True))
    (found,) = finish(script([words], script.priors.tolist()))
    assert dict(zip(script.languages, found, strict=True)) == pytest.approx(expected)


def normalised(odds):
    return odds / odds.sum(-1, keepdims=True)


@given(st.lists(sentences, min_size=1, max_size=12), st.integers(0, 99))
def test_each_stretch_learns_most_from_the_two_on_each_side(stretches, seed):
    rng = np.random.default_rng(seed)
    likelihoods, priors = rng.random((len(stretches), 3)) ** 4, normalised(rng.random(3))
    change = 0.015 * np.array([[len(words)] for words in stretches])
    evidence = np.log((1 - change) * likelihoods / (likelihoods @ priors)[:, None] + change)
    copies = Counter(map(frozenset, stretches))
    shared = evidence / [[copies[frozenset(words)]] for words in stretches]
    far_weight = min(1, 6 / len(copies))
    for index, found in enumerate(among_neighbours(likelihoods.copy(), list(priors), stretches)):
        near = shared[max(index - 2, 0) : index + 3].sum(0) - shared[index]
        far = shared.sum(0) - evidence[index]
        around = normalised(priors * np.exp((1 - far_weight) * near + far_weight * far))
        expected = (1 - change[index]) * around + change[index] * priors
        assert found == pytest.approx(normalised(likelihoods[index] * expected))
