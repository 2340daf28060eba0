import numpy as np
import pytest
from hypothesis import given

from lafz.text.grams import BUCKETS, count_grams, tf_idf
from lafz.text.rows import keys_to_read
from tests.samples import any_text, tokenise

EVEN = np.ones(BUCKETS, np.uint8)


@given(any_text)
def test_words_and_characters_each_have_unit_length(text):
    grams = count_grams([keys_to_read(tokenise(text))[0]])
    assert np.square(tf_idf(grams, EVEN)).sum() == pytest.approx(2)
    assert not tf_idf(grams, 0 * EVEN).any()


@given(any_text, any_text)
def test_a_text_has_the_same_grams_beside_another(first, second):
    rows = [keys_to_read(tokenise(text))[0] for text in (first, second)]
    together, alone = count_grams(rows), count_grams(rows[1:])
    is_second = together.owners == 1
    assert together.buckets[is_second].tolist() == alone.buckets.tolist()
    assert tf_idf(together, EVEN)[is_second] == pytest.approx(tf_idf(alone, EVEN))


def test_a_misspelt_word_keeps_most_of_its_buckets():
    right, misspelt, other = (
        set(count_grams([[w]]).buckets) for w in ("zabardast", "zabardst", "kitab")
    )
    assert len(right & misspelt) > len(right) / 2 > 3 * len(right & other)


def test_the_buckets_are_those_that_stored_classifiers_were_trained_on():
    _, buckets, counts = count_grams([["ok", "ok"]])
    assert (int(buckets @ counts), int(counts.sum())) == (4140161, 21)
