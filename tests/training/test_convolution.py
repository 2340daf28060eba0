import numpy as np
import pytest

from lafz_training.networks.convolution import Convolution


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("size", [1, 2, 5])
def test_the_exported_form_equals_the_trained_one(size, causal):
    layer = Convolution(6, size, name="convolution", causal=causal)
    inputs = np.random.default_rng(0).normal(size=(2, 3, 4)).astype(np.float32)
    np.testing.assert_allclose(layer(inputs), layer(inputs, training=True), atol=1e-5)
