import numpy as np
import pytest

from lafz.common.slices import finish
from lafz.errors import DeviceError
from lafz.kernels import packed_rows
from lafz.runtime.sessions.devices import choose_runtime
from lafz.runtime.sessions.graphs import CPU

WORDS = [
    "kal",
    "hum",
    "sab",
    "bazar",
    "gaye",
    "thay",
    "aur",
    "wahan",
    "se",
    "bohat",
    "si",
    "cheezen",
    "le",
    "kar",
    "ghar",
    "aaye",
] * 2


@pytest.fixture
def network(shipped):
    return shipped["ur-Latn-cocnn"].components.language_model


def states_of(network, rows):
    return finish(network.states(packed_rows(rows)))


def test_cuda_without_a_gpu_stops_with_the_cause():
    if choose_runtime("auto", 1).provider != CPU:
        pytest.skip("this machine has a working GPU")
    with pytest.raises(DeviceError, match=r"CUDA does not work: \w+"):
        choose_runtime("cuda", 1)


def test_a_state_does_not_depend_on_its_batch_mates(network):
    short, long = ["aap", "kaisay"], ["ye", "ek", "bohathilambalafzhai", "jumla", "hai"]
    together = states_of(network, [short, long])
    np.testing.assert_allclose(together[0], states_of(network, [short])[0], atol=1e-4)


def test_rows_that_begin_alike_have_the_states_that_they_have_alone(network):
    rows = [[*WORDS[:size], last] for size in range(len(WORDS)) for last in ("ghar", "se")]
    alone = [states_of(network, [row])[0] for row in rows]
    np.testing.assert_allclose(states_of(network, rows), alone, atol=1e-4)


def test_words_beyond_the_stated_context_do_not_matter(network):
    context = WORDS[: network.context_words]
    alone, later, shorter = states_of(network, [context, ["pehle", *context], context[1:]])
    np.testing.assert_allclose(alone, later, atol=1e-4)
    assert np.abs(alone - shorter).max() > 1e-4


def test_the_search_among_the_commonest_words_gives_nearly_the_whole_softmax(shipped, network):
    states = states_of(network, [WORDS[:size] for size in range(1, 17)])
    output = shipped["ur-Latn-cocnn"].components.graphs.open("output.onnx")
    (whole,) = output(states=states)
    ids = whole.argsort()[:, -50:].astype(np.int32)
    read = network.read_out(states, np.arange(len(ids)).repeat(50), ids.ravel(), 3)
    gaps = read.asked.reshape(ids.shape) - np.take_along_axis(whole, ids, 1)
    assert np.ptp(gaps, 1).max() < 0.01
    assert np.abs(gaps).mean() < 0.1
