"""The kernels that turn words into evidence for a language, each against plain Python."""

import math
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.word_counts import WordCounts, WordProbabilities
from lafz.common.arrays import softmax
from lafz.kernels import field_names
from lafz.runtime.detection.identifier import SentenceFeatures
from lafz.runtime.detection.latin import text_features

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
