import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.word_counts import WordCounts, WordProbabilities

words = st.text("abñক", min_size=1, max_size=6)


def probability_by_letters(word, examples):
    def windows(one):
        padded = f"^^^{one}$"
        return [padded[index : index + 4] for index in range(len(one) + 1)]

    seen, total = [window for example in examples for window in windows(example)], 1
    for window in windows(word):
        probability = 1 / 28
        for start in (3, 2, 1, 0):
            rivals = [other[-1] for other in seen if other[start:3] == window[start:3]]
            probability = (rivals.count(window[-1]) + 4 * probability) / (len(rivals) + 4)
        total *= probability
    return total


@given(st.lists(words, min_size=1, max_size=6), st.lists(words, min_size=1, max_size=6), words)
def test_a_words_probability_is_its_share_and_that_of_its_letters(first, second, other):
    shares = [dict.fromkeys(language_words, 0.1) for language_words in (first, second)]
    log_probabilities = WordProbabilities(WordCounts.of(shares, [first, second]).arrays())
    for word, (whole, by_letters) in zip(
        [*first, other], log_probabilities([*first, other]), strict=True
    ):
        for index, language_words in enumerate((first, second)):
            expected = probability_by_letters(word, language_words)
            assert by_letters[index] == pytest.approx(math.log(expected), abs=0.02)
            assert whole[index] == pytest.approx(
                math.log(0.1 * (word in language_words) + 0.08 * expected), abs=0.02
            )
