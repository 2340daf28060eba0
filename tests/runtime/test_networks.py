import numpy as np
import pytest

from lafz.errors import DeviceError
from lafz.runtime.devices import choose_runtime
from lafz.runtime.graphs import CPU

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


def test_cuda_without_a_gpu_stops_with_the_cause():
    if choose_runtime("auto", 1).provider != CPU:
        pytest.skip("this machine has a working GPU")
    with pytest.raises(DeviceError, match=r"CUDA does not work: \w+"):
        choose_runtime("cuda", 1)


def test_a_state_does_not_depend_on_its_batch_mates(network):
    short, long = ["aap", "kaisay"], ["ye", "ek", "bohathilambalafzhai", "jumla", "hai"]
    together = network.states([short, long], 2)
    np.testing.assert_allclose(together[0], network.states([short], 2)[0], atol=1e-4)


def test_the_last_state_alone_is_the_last_of_all_states(network):
    row = WORDS
    np.testing.assert_allclose(
        network.states([row], 1)[0, 0], network.states([row], 30)[0, -1], atol=1e-4
    )


def test_words_beyond_the_stated_context_do_not_matter(network):
    context = WORDS[: network.context_words]
    alone, later = network.states([context, ["pehle", *context]], 2)[:, -1]
    np.testing.assert_allclose(alone, later, atol=1e-4)
