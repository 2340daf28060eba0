"""The kernels that score runs of a text, against plain NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.sparse import SparseBranch
from lafz.runtime.classification.pooling import pool_runs
from lafz.text.grams import BUCKETS, count_grams, tf_idf

_RANDOM = np.random.default_rng(0)
BRANCH = SparseBranch(
    _RANDOM.integers(0, 4, BUCKETS, np.uint8),
    _RANDOM.integers(-127, 128, (BUCKETS, 3), np.int8),
    np.array([0.1, 0.2, 0.3]),
    np.array([1.0, 0.0, -1.0]),
)


def every_run(size):
    return np.array([(a, b + 1) for a in range(size) for b in range(a, size)], np.int32)


@given(st.lists(st.text("aबि😀", min_size=1, max_size=12), min_size=1, max_size=8))
def test_a_run_is_scored_as_training_scores_it_alone(keys):
    runs = every_run(len(keys))
    grams = count_grams([keys[start:end] for start, end in runs])
    sums = np.zeros((len(runs), 3))
    np.add.at(
        sums, grams.owners, tf_idf(grams, BRANCH.rarities)[:, None] * BRANCH.weights[grams.buckets]
    )
    expected = sums * BRANCH.scales + BRANCH.biases
    assert BRANCH.logits_of_runs(keys, runs) == pytest.approx(expected, abs=1e-4)


@given(st.integers(1, 9), st.integers(1, 20))
def test_a_run_is_pooled_to_its_maximum_and_its_mean(size, width):
    states, runs = (
        np.random.default_rng(width).normal(size=(size, width)).astype("f"),
        every_run(size),
    )
    expected = [[*states[start:end].max(0), *states[start:end].mean(0)] for start, end in runs]
    assert pool_runs(states, runs) == pytest.approx(np.array(expected), abs=1e-5)
