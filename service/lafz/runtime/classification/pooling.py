"""A classifier's head, which scores any runs of the states that its graph gives.

Runs overlap and differ in length, so pooling them in a graph would be mostly padding.
"""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.checks import check_array
from lafz.common.arrays import Floats
from lafz.kernels import kernel
from lafz.runtime.networks.layers import Layer

_pool_runs = kernel("pool_runs")


def pool_runs(states: Floats, runs: NDArray[np.int32]) -> Floats:
    """Return the maximum and the mean of each run of states, side by side."""
    if runs.max() > len(states):
        raise ValueError("the graph gave too few states")
    pooled = np.empty((len(runs), 2 * states.shape[1]), np.float32)
    _pool_runs(states, states.shape[1], runs, len(runs), pooled)
    return pooled


class PoolingHead:
    def __init__(self, bundle: Bundle, name: str, outputs: int) -> None:
        with bundle.open(name) as file, np.load(file) as arrays:
            weights, biases = arrays["weights"], arrays["biases"]
            check_array("weights", weights, (len(weights), outputs))
            check_array("biases", biases, (outputs,))
        # NumPy's product would wake threads that then spin on the other cores.
        self._layer = Layer(weights, biases)

    def __call__(self, states: Floats, runs: NDArray[np.int32]) -> Floats:
        return self._layer(pool_runs(states, runs))
