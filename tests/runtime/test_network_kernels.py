"""The kernels that run small networks and read CNNvecs, each against plain NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lafz.bundles.bundle import SHIPPED, read_bundle
from lafz.bundles.small_networks import EncoderWeights, RankerWeights, StepWeights
from lafz.common.arrays import log_softmax
from lafz.kernels import kernel, packed
from lafz.runtime.components import Components
from lafz.runtime.networks.layers import Layer
from lafz.runtime.networks.learner import Learner
from lafz.runtime.networks.nearest import Nearest
from lafz.runtime.networks.ranker import KernelRanker
from lafz.runtime.transliteration.encoder import LetterEncoder
from lafz.runtime.transliteration.step import step_struct
from lafz.runtime.words.int8_rows import Int8Rows

seeds, sizes = st.integers(0, 2**32 - 1), st.integers(1, 90)


def normals(seed, *shapes):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=shape).astype("f") for shape in shapes]


@given(seeds, sizes, sizes)
def test_a_layer_is_a_product_and_a_bias(seed, width, outputs):
    inputs, weights, biases = normals(seed, (3, width), (width, outputs), outputs)
    assert Layer(weights, biases)(inputs) == pytest.approx(inputs @ weights + biases, abs=1e-4)


@given(seeds, sizes, sizes)
def test_a_ranker_reads_its_own_columns_and_scores_each_row_alone(seed, inner, outer):
    shapes = (3, inner), inner, (inner, outer), outer, outer, 3, ()
    features, *arrays = normals(seed, (4, 5), *shapes)
    weights, read = RankerWeights(*arrays), features[:, [4, 0, 2]]
    hidden = np.tanh(read @ weights.first + weights.first_biases)
    hidden = np.tanh(hidden @ weights.second + weights.second_biases)
    expected = hidden @ weights.of_hidden + read @ weights.of_features + weights.bias
    ranker = KernelRanker(weights, np.array([4, 0, 2]), 5)
    assert ranker(features) == pytest.approx(expected, abs=1e-3)
    assert ranker(features[-1:]).tolist() == ranker(features)[-1:].tolist()


# A width that is no multiple of 16 takes the path of a processor without AVX2.
@given(seeds, st.sampled_from([5, 32]), sizes, st.integers(1, 10))
def test_a_step_gives_the_softmax_of_its_letters_choices(seed, width, labels, rows):
    rng = np.random.default_rng(seed)
    shapes = (4 * (labels + 1), width), (width, width), (width, labels)
    written, mixer, last = (rng.integers(-127, 128, shape, np.int8) for shape in shapes)
    scales = [rng.uniform(0, 0.005, size).astype("f") for size in (width, width, labels)]
    state, mixer_biases, last_biases = normals(seed, width, width, labels)
    choices = rng.random((2, labels)) < 0.5
    choices[:, -1] = True
    layers = mixer, scales[1], mixer_biases, last, scales[2], last_biases
    network = step_struct(StepWeights(written, scales[0], *layers, choices))
    before = rng.integers(0, labels + 1, (rows, 4), np.int32)

    hidden = np.maximum(
        state + (written * scales[0])[before + np.arange(4) * (labels + 1)].sum(1), 0
    )
    hidden += np.maximum(hidden @ (mixer * scales[1]) + mixer_biases, 0)
    logits = (hidden @ (last * scales[2]) + last_biases)[:, choices[1]]
    kernel("take_step")(network, 1, state, before, rows, found := np.empty(logits.shape, "f"))
    assert found == pytest.approx(np.array(list(map(log_softmax, logits))), abs=0.01)


@given(seeds, st.sampled_from([7, 128, 150]), st.integers(1, 40), st.booleans())
def test_the_nearest_words_are_the_best_of_those_on_the_same_sides(seed, width, compared, is_fine):
    vectors, direction = normals(seed, (60, width), width)
    rows, is_word = Int8Rows.of(vectors, is_fine), np.arange(60) % 3 > 0
    direction /= np.linalg.norm(direction)
    ids = np.flatnonzero(is_word).astype(np.int32)
    words = rows.take(ids) / np.linalg.norm(rows.take(ids), axis=1, keepdims=True)
    distances = ((words > words.mean(0)) != (direction > words.mean(0))).sum(1)
    is_near = distances <= np.sort(distances)[compared - 1]
    expected = ids[is_near][np.argsort(-words[is_near] @ direction)[:5]]
    nearest = Nearest(rows, is_word, lambda _, build: build())
    assert nearest(direction, 5, compared) == expected.tolist()


def test_a_stored_cnnvec_is_the_learners_to_half_a_step_and_others_are_computed():
    components = Components(read_bundle(SHIPPED / "ur-Latn-cocnn"))
    learner = Learner(components.graphs, "learner.onnx", components.vocabulary)
    top_words = list(components.vocabulary.top_words)[:12]
    keys = [top_words[9], "qqqxz", top_words[11], top_words[0], top_words[1]]
    cnnvecs, ids, missed = learner(packed(keys), Int8Rows.of(learner.compute(top_words[:10])))
    assert (ids.tolist(), missed) == ([9, 0, 11, 0, 1], 3)
    expected = learner.compute(keys)
    assert (abs(cnnvecs - expected).max(1) <= 0.51 / 127 * abs(expected).max(1)).all()


@given(seeds, st.integers(1, 150), st.booleans())
def test_a_row_comes_back_to_half_of_its_finest_step(seed, width, is_fine):
    (vectors,) = normals(seed, (5, width))
    rows, indices = Int8Rows.of(vectors, is_fine), np.array([4, 0, 4], np.int32)
    finest = abs(vectors[indices]).max(1) / 127 / (254 if is_fine else 1)
    assert (abs(rows.take(indices) - vectors[indices]).max(1) <= 0.52 * finest).all()


@given(seeds, st.sampled_from([5, 16]), st.integers(1, 3), st.lists(st.integers(0, 3), max_size=12))
def test_an_encoder_is_gated_convolutions_within_each_word(seed, width, count, letters):
    rng, letters = np.random.default_rng(seed), np.array([*letters, 0], np.int32)
    shapes = (4, width), (count + 1, width), (count + 1, width), (count, 2 * width), 7
    table, scales, shifts, biases, last_biases = normals(seed, *shapes)
    blocks = rng.integers(-127, 128, (count, 3 * width, 2 * width), np.int8)
    last = rng.integers(-127, 128, (width, 7), np.int8)
    units, last_units = rng.uniform(0, 0.003, biases.shape), rng.uniform(0, 0.003, 7)

    def normal(states, index):
        centred = states - states.mean(1, keepdims=True)
        return centred / np.sqrt(centred.var(1)[:, None] + 1e-3) * scales[index] + shifts[index]

    states, present = table[letters], (letters > 0)[:, None]
    for index, block in enumerate(blocks):
        padded = np.pad(normal(states, index) * present, [(1, 1), (0, 0)])
        windows = np.hstack([padded[:-2], padded[1:-1], padded[2:]])
        values, gates = np.hsplit(windows @ block * units[index] + biases[index], 2)
        states = states + values * np.maximum(gates, 0)
    expected = (normal(states, count) @ last * last_units + last_biases) * present
    layers = blocks, units.ravel(), biases.ravel(), last, last_units, last_biases
    found = LetterEncoder(EncoderWeights(table, scales, shifts, *layers))(letters)
    assert found == pytest.approx(expected, abs=0.01)
