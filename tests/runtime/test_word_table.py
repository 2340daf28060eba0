import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.runtime.networks.word_table import WordTable

NO_IDS = np.empty(0, np.intp), np.empty(0, np.int32)


def table_of(size, width, rng):
    steps = rng.integers(-128, 128, (size, width), np.int8)
    scales, biases = rng.uniform(0, 0.01, size).astype("f"), rng.normal(size=size).astype("f")
    mask = np.where(np.arange(size) % 3 == 1, -np.inf, 0).astype("f")
    return WordTable(steps, scales, biases, mask), steps * scales[:, None], biases, mask


# A width that is no multiple of 16 takes the path of a processor without AVX2.
@given(
    st.integers(1, 300), st.sampled_from([1, 20, 64, 1024]), st.integers(1, 7), st.integers(0, 9)
)
def test_a_table_scores_and_ranks_as_floats_do(size, width, count, wanted):
    table, rows, biases, mask = table_of(size, width, rng := np.random.default_rng(size))
    vectors = rng.normal(size=(count, width)).astype("f")
    expected = vectors @ rows.T + biases
    owners, ids = np.indices(expected.shape).reshape(2, -1)
    scores = table.scores(vectors, owners, ids.astype(np.int32)).reshape(expected.shape)
    np.testing.assert_allclose(scores, expected, atol=0.01)

    asked, best, best_ids = table.read_out(table, vectors, owners, ids.astype(np.int32), wanted)
    order = np.argsort(-(scores + mask), kind="stable")[:, : min(wanted, (mask == 0).sum())]
    assert best_ids.tolist() == order.tolist()
    expected = scores - np.logaddexp.reduce(scores, 1, keepdims=True)
    np.testing.assert_allclose(asked.reshape(expected.shape), expected, atol=1e-4)
    np.testing.assert_allclose(best, np.take_along_axis(expected, order, 1), atol=1e-4)
    assert table.read_out(table, vectors[-1:], *NO_IDS, wanted)[1].tolist() == best[-1:].tolist()


def test_a_word_that_is_not_searched_joins_the_softmax_when_it_is_asked_for():
    steps, ones = np.ones((3, 1), np.int8), np.ones(3, "f")
    table, first = (WordTable(steps[:n], ones[:n], ones[:n], 0 * ones[:n]) for n in (3, 1))
    asked, best, _ = table.read_out(first, ones[:2, None], np.array([1]), np.int32([2]), 1)
    assert np.exp([*asked, *best.ravel()]) == pytest.approx([0.5, 1, 0.5])


def test_the_greatest_sum_does_not_overflow():
    one = np.ones(4, "f")
    table = WordTable(np.full((4, 1024), -128, np.int8), one, 0 * one, 0 * one)
    score = table.scores(np.full((1, 1024), -1, "f"), np.array([0]), np.int32([0]))
    assert score.item() == pytest.approx(128 * 1024)


def test_a_vector_of_another_width_is_refused():
    table, *_ = table_of(9, 32, np.random.default_rng(0))
    with pytest.raises(ValueError, match="reshape"):
        table.scores(np.ones((2, 16), "f"), *NO_IDS)
