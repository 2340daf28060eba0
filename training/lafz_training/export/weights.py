"""Store large weights as int8, in graphs that expand them to float when they load.

ONNX Runtime's own dynamic quantisation would make an answer depend on its batch mates.
"""

from pathlib import Path

import keras
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from lafz.bundles.components import WORD_TABLE
from lafz.common.arrays import Floats, quantised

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
        _share_table(tensor, folder)
    graph.initializer.extend([tensor, numpy_helper.from_array(scales, stored[1])])
    pickers = [
        node for node in readers if node.op_type == "Gather" and weight.path == _WORD_TABLE_PATH
    ]
    for picker in pickers:
        _pick_before_expanding(graph, picker, stored)
    if len(pickers) < len(readers):
        _insert(graph, 0, _expand(stored, name))


def _pick_before_expanding(
    graph: onnx.GraphProto, picker: onnx.NodeProto, stored: list[str]
) -> None:
    """Or the graph would keep a table of floats for it."""
    ids, result = picker.input[1], picker.output[0]
    picked = [f"{source}/{result}" for source in stored]
    nodes = [
        helper.make_node("Gather", [array, ids], [rows])
        for array, rows in zip(stored, picked, strict=True)
    ]
    del graph.node[index := list(graph.node).index(picker)]
    _insert(graph, index, nodes + _expand(picked, result))


def _insert(graph: onnx.GraphProto, index: int, nodes: list[onnx.NodeProto]) -> None:
    for node in reversed(nodes):
        graph.node.insert(index, node)


def _is_rounded(weight: keras.Variable) -> bool:
    is_large = len(weight.shape) == 2 and np.prod(weight.shape) >= _SMALLEST_TO_ROUND
    return bool(is_large or weight.path == _WORD_TABLE_PATH)


def quantise(weight: keras.Variable) -> tuple[NDArray[np.int8], Floats]:
    """Round a weight to int8, with a scale for each word of a table or each output of a kernel."""
    return quantised(weight.numpy(), axis=1 if weight.path == _WORD_TABLE_PATH else 0)


def _expand(steps_and_scales: list[str], result: str) -> list[onnx.NodeProto]:
    steps, scales = steps_and_scales
    return [
        helper.make_node("Cast", [steps], [f"{steps}/float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{steps}/float", scales], [result]),
    ]


def _share_table(table: TensorProto, folder: Path) -> None:
    """Store the word table once for all of a bundle's graphs, unless one trained its own."""
    if not (folder / WORD_TABLE).exists():
        (folder / WORD_TABLE).write_bytes(table.raw_data)
    elif (folder / WORD_TABLE).read_bytes() != table.raw_data:
        return
    external_data_helper.set_external_data(table, WORD_TABLE, 0, len(table.raw_data))
    table.ClearField("raw_data")
