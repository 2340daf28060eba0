import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.word_counts import WordChances, WordCounts

words = st.text("abñক", min_size=1, max_size=6)


def chance_by_letters(word, examples):
    def windows(one):
        padded = f"^^^{one}$"
        return [padded[at : at + 4] for at in range(len(one) + 1)]

    seen, total = [window for one in examples for window in windows(one)], 1
    for window in windows(word):
        chance = 1 / 28
        for start in (3, 2, 1, 0):
            rivals = [other[-1] for other in seen if other[start:3] == window[start:3]]
            chance = (rivals.count(window[-1]) + 4 * chance) / (len(rivals) + 4)
        total *= chance
    return total


@given(st.lists(words, min_size=1, max_size=6), st.lists(words, min_size=1, max_size=6), words)
def test_a_words_chance_is_its_share_and_that_of_its_letters(first, second, other):
    shares = [dict.fromkeys(own, 0.1) for own in (first, second)]
    log_chances = WordChances(WordCounts.of(shares, [first, second]).arrays())
    for word, (whole, by_letters) in zip(
        [*first, other], log_chances([*first, other]), strict=True
    ):
        for at, own in enumerate((first, second)):
            expected = chance_by_letters(word, own)
            assert by_letters[at] == pytest.approx(math.log(expected), abs=0.02)
            assert whole[at] == pytest.approx(
                math.log(0.1 * (word in own) + 0.08 * expected), abs=0.02
            )
