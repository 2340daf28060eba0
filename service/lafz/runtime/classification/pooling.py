"""A classifier's head, which scores any runs of the states that its graph gives.

Runs overlap and differ in length, so pooling them in a graph would be mostly padding.
"""

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.checks import check_array
from lafz.common.arrays import Floats
from lafz.kernels import kernel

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
            self._weights, self._biases = arrays["weights"], arrays["biases"]
            check_array("weights", self._weights, (len(self._weights), outputs))
            check_array("biases", self._biases, (outputs,))

    def __call__(self, states: Floats, runs: NDArray[np.int32]) -> Floats:
        return np.asarray(pool_runs(states, runs) @ self._weights + self._biases)
