"""Store large weights as int8, in graphs that expand them to float when they load.

ONNX Runtime's own dynamic quantisation would make an answer depend on its batch mates.
"""

from pathlib import Path

import keras
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from lafz.arrays import Floats
from lafz.bundles.components import WORD_TABLE

_SMALLEST_TO_ROUND = 16_384
_WORD_TABLE_PATH = "model/word_embedding"


def round_weights(model: keras.Model) -> None:
    """Give `model` the very values that its graphs will hold."""
    for weight in model.weights:
        if _is_rounded(weight):
            steps, scales = quantise(weight)
            weight.assign(steps * scales)


def embed_weight(graph: onnx.GraphProto, name: str, weight: keras.Variable, folder: Path) -> None:
    """Replace the graph's input `name` by an initializer named after the weight's Keras path."""
    readers = [node for node in graph.node if name in node.input]
    graph.input.remove(next(argument for argument in graph.input if argument.name == name))
    if not readers:
        return
    if not _is_rounded(weight):
        graph.initializer.append(numpy_helper.from_array(weight.numpy(), weight.path))
        graph.node.insert(0, helper.make_node("Identity", [weight.path], [name]))
        return

    steps, scales = quantise(weight)
    stored = [weight.path, f"{weight.path}/scales"]
    tensor = numpy_helper.from_array(steps, weight.path)
    if weight.path == _WORD_TABLE_PATH:
        share_table(tensor, folder)
    graph.initializer.extend([tensor, numpy_helper.from_array(scales, stored[1])])
    if weight.path == _WORD_TABLE_PATH and [node.op_type for node in readers] == ["Gather"]:
        # Rows are picked before they are expanded, or each graph would keep a float table.
        ids, result = readers[0].input[1], readers[0].output[0]
        picked = [f"{source}/picked" for source in stored]
        nodes = [
            helper.make_node("Gather", [source, ids], [rows])
            for source, rows in zip(stored, picked, strict=True)
        ] + _expand(picked, result)
        place = list(graph.node).index(readers[0])
        del graph.node[place]
    else:
        nodes, place = _expand(stored, name), 0
    for node in reversed(nodes):
        graph.node.insert(place, node)


def _is_rounded(weight: keras.Variable) -> bool:
    return len(weight.shape) == 2 and bool(np.prod(weight.shape) >= _SMALLEST_TO_ROUND)


def quantise(weight: keras.Variable) -> tuple[NDArray[np.int8], Floats]:
    """One scale for each word of the table, and for each output of a kernel."""
    values = weight.numpy()
    axis = 1 if weight.path == _WORD_TABLE_PATH else 0
    scales = np.maximum(np.abs(values).max(axis, keepdims=True), 1e-12) / np.float32(127)
    return np.rint(values / scales).astype(np.int8), scales


def _expand(steps_and_scales: list[str], result: str) -> list[onnx.NodeProto]:
    steps, scales = steps_and_scales
    return [
        helper.make_node("Cast", [steps], [f"{steps}/float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{steps}/float", scales], [result]),
    ]


def share_table(table: TensorProto, folder: Path) -> None:
    """A bundle's graphs read the word table from one file, unless they have trained their own."""
    if not (folder / WORD_TABLE).exists():
        (folder / WORD_TABLE).write_bytes(table.raw_data)
    elif (folder / WORD_TABLE).read_bytes() != table.raw_data:
        return
    external_data_helper.set_external_data(table, WORD_TABLE, 0, len(table.raw_data))
    table.ClearField("raw_data")
