import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.runtime.networks.word_table import WordTable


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

    best, best_ids = table.best(vectors, wanted, log_sums := np.empty(count, "f"))
    order = np.argsort(-(scores + mask), kind="stable")[:, : min(wanted, (mask == 0).sum())]
    assert best_ids.tolist() == order.tolist()
    assert best.tolist() == np.take_along_axis(scores, order, 1).tolist()
    np.testing.assert_allclose(log_sums, np.logaddexp.reduce(scores, 1), atol=1e-4)
    assert table.best(vectors[-1:], wanted)[0].tolist() == best[-1:].tolist()


def test_the_greatest_sum_does_not_overflow():
    one = np.ones(4, "f")
    table = WordTable(np.full((4, 1024), -128, np.int8), one, 0 * one, 0 * one)
    assert table.best(np.full((1, 1024), -1, "f"), 1)[0].item() == pytest.approx(128 * 1024)


def test_a_vector_of_another_width_is_refused():
    table, *_ = table_of(9, 32, np.random.default_rng(0))
    with pytest.raises(ValueError, match="reshape"):
        table.best(np.ones((2, 16), "f"), 1)
