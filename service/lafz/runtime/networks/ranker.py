"""Run a small network that scores each of several candidates from its features."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lafz.bundles.small_networks import RankerWeights, graph_in_place_of
from lafz.bundles.stand_ins import Run
from lafz.common.arrays import Floats
from lafz.kernels import kernel, struct
from lafz.runtime.networks.layers import Layer
from lafz.runtime.sessions.bundle_graphs import BundleGraphs
from lafz.runtime.sessions.graphs import Runtime

Ranker = Callable[[Floats], Floats]  # from rows of features to a logit for each

_rank = kernel("rank_rows")


def open_ranker(
    graphs: BundleGraphs, name: str, inputs: Sequence[str], columns: Sequence[str]
) -> Ranker:
    """`inputs` names the features that the bundle was trained on, and `columns` all of them."""
    indices = np.array(list(map(columns.index, inputs)), np.intp)
    if name not in graphs.bundle.manifest.files:
        return partial(_by_graph, graphs.open(graph_in_place_of(name)), indices, graphs.runtime)
    with graphs.bundle.open(name) as file:
        return KernelRanker(RankerWeights.read(file, len(inputs)), indices, len(columns))


class KernelRanker:
    def __init__(self, weights: RankerWeights, indices: NDArray[np.intp], width: int) -> None:
        """Of each row's `width` features, it reads those at `indices`."""
        first = np.zeros((width, len(weights.first_biases)), np.float32)
        of_features, self._width = np.zeros(width, np.float32), width
        first[indices], of_features[indices] = weights.first, weights.of_features
        self._struct = struct(
            "Ranker",
            first=Layer(first, weights.first_biases).struct,
            second=Layer(weights.second, weights.second_biases).struct,
            of_hidden=weights.of_hidden.astype(np.float32),
            of_features=of_features,
            bias=float(weights.bias),
        )

    def __call__(self, features: Floats) -> Floats:
        logits = np.empty(features.size // self._width, np.float32)
        _rank(self._struct, features, len(logits), logits)
        return logits


def _by_graph(graph: Run, indices: NDArray[np.intp], runtime: Runtime, features: Floats) -> Floats:
    inputs = runtime.padded(features.take(indices, 1))
    # `reshape` raises unless there is one for each row. A kernel would read past too few.
    return graph(features=inputs)[0].reshape(len(inputs))[: len(features)]
