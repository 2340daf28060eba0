"""Turn a Keras computation into an ONNX graph, and prove that the two agree."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
import tf2onnx
from numpy.typing import NDArray

from lafz.errors import LafzError
from lafz_training.export.simplifying import simplify
from lafz_training.export.weights import embed_weight, round_weights
from lafz_training.networks.convolution import Tensor
from lafz_training.toolkit import Graph

Inputs = Mapping[str, NDArray[Any]]

OPSET = 18
_TOLERANCE = 1e-3


class ExportError(LafzError):
    """A graph does not give the answers of the network that it was made from."""


def export_graph(
    model: keras.Model, compute: Callable[..., Tensor], samples: Sequence[Inputs], path: Path
) -> None:
    """Export `compute` as a graph.

    It takes a sample's arrays by name, and an axis on which samples differ may have any size. The
    model's weights are rounded to what the graph stores.
    """
    round_weights(model)
    names = list(samples[0])
    # Weights go in as inputs, or tf2onnx would fold them into nameless float constants.
    weights = {f"weight{i}": weight for i, weight in enumerate(model.weights)}
    signature = [_input_spec(name, samples) for name in names]
    signature += [tf.TensorSpec(w.shape, w.dtype, name) for name, w in weights.items()]

    def traced(*arguments: Tensor) -> Tensor:
        with keras.StatelessScope(
            list(zip(weights.values(), arguments[len(names) :], strict=True))
        ):
            return compute(**dict(zip(names, arguments, strict=False)))

    converted, _ = tf2onnx.convert.from_function(
        tf.function(traced, autograph=False), signature, opset=OPSET
    )
    simplify(converted.graph)
    for name, weight in weights.items():
        embed_weight(converted.graph, name, weight, path.parent)
    path.write_bytes(converted.SerializeToString())
    check_agreement(compute, samples, path)


def check_agreement(compute: Callable[..., Tensor], samples: Sequence[Inputs], path: Path) -> None:
    graph = Graph(path)
    for sample in samples:
        check_gap(keras.ops.convert_to_numpy(compute(**sample)), graph(**sample)[0], path)


def check_gap(expected: NDArray[Any], actual: NDArray[Any], path: Path) -> None:
    if expected.shape != actual.shape:
        raise ExportError(f"{path.name} gives shape {actual.shape}, Keras {expected.shape}.")
    if not (gap := np.abs(expected - actual).max()) <= _TOLERANCE:
        raise ExportError(f"{path.name} differs from Keras by {gap:.3g}; nothing was exported.")


def _input_spec(name: str, samples: Sequence[Inputs]) -> tf.TensorSpec:
    sizes = zip(*(sample[name].shape for sample in samples), strict=True)
    shape = [axis[0] if len(set(axis)) == 1 else None for axis in sizes]
    return tf.TensorSpec(shape, samples[0][name].dtype, name)
