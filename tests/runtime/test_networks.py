import numpy as np
import pytest

from lafz.errors import DeviceError
from lafz.runtime.graphs import CPU, choose_runtime


def test_cuda_without_a_gpu_stops_with_the_cause():
    if choose_runtime("auto", 1).provider != CPU:
        pytest.skip("this machine has a working GPU")
    with pytest.raises(DeviceError, match=r"CUDA does not work: \w+"):
        choose_runtime("cuda", 1)


def test_a_state_does_not_depend_on_its_batch_mates(engine):
    network = engine.models[2].network
    short, long = ["aap", "kaisay"], ["ye", "ek", "bohathilambalafzhai", "jumla", "hai"]
    together = network.last_states([short, long], 2)
    np.testing.assert_allclose(together[0], network.last_states([short], 2)[0], atol=1e-4)


def test_the_last_state_alone_is_the_last_of_all_states(engine):
    network = engine.models[2].network
    row = network.top_words[10:40]
    np.testing.assert_allclose(
        network.last_states([row], 1)[0, 0], network.last_states([row], 30)[0, -1], atol=1e-4
    )


def test_words_beyond_the_stated_context_do_not_matter(engine):
    network = engine.models[2].network
    context = network.top_words[10 : 10 + network.context_words]
    alone, later = network.last_states([context, ["pehle", *context]], 1)
    np.testing.assert_allclose(alone, later, atol=1e-4)
