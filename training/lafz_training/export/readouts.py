"""Build the graphs that turn states into the chances of some words, and into the best words.

Both round a state to whole steps of a fixed size, so no answer depends on its batch mates. One
multiplies integers, which a CPU does twice as fast in a quarter of the memory. The other gives
the same sums in floats, for a GPU.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lafz.arrays import Floats
from lafz.bundles.components import FLOAT_READOUT, INTEGER_READOUT, NEAREST, WORD_SCORES
from lafz.toolkit import Graph
from lafz_training.export.graphs import OPSET, ExportError
from lafz_training.export.weights import quantise, share_table
from lafz_training.networks.language_model import LanguageModel

# Seven bits, since a processor without VNNI adds two products in 16 bits, and eight could overflow.
_MOST_STEPS = 63
_UNCLIPPED_PERCENT = 99.99
_MOST_DIVERGENCE = 0.02  # from the unrounded chances, in nats a word

_declare, _REAL, _WHOLE = helper.make_tensor_value_info, TensorProto.FLOAT, TensorProto.INT64
_BEST = [_declare("best", _REAL, ["texts", "k"]), _declare("best_ids", _WHOLE, ["texts", "k"])]


def export_readouts(model: LanguageModel, states: Floats, folder: Path) -> None:
    """`states` are those of real text. They set the size of a step."""
    steps, scales = quantise(model.word_table)
    centre = states.mean(0)
    step = max(np.percentile(np.abs(states - centre), _UNCLIPPED_PERCENT), 1e-6) / _MOST_STEPS
    constants = {
        "centre": centre,
        "step": np.float32(step),
        "lowest": np.float32(-_MOST_STEPS),
        "highest": np.float32(_MOST_STEPS),
        "scales": scales[:, 0] * np.float32(step),
        "bias": model.word_bias.numpy() + (steps * scales) @ centre,
        "flat": np.array([-1]),
    }
    in_integers = [
        helper.make_node("Add", ["steps", "highest"], ["raised"]),
        helper.make_node("Cast", ["raised"], ["bytes"], to=TensorProto.UINT8),
        helper.make_node("MatMulInteger", ["bytes", "columns", "zero"], ["whole_sums"]),
        helper.make_node("Cast", ["whole_sums"], ["sums"], to=TensorProto.FLOAT),
    ]
    in_floats = [
        helper.make_node("Cast", ["columns"], ["float_columns"], to=TensorProto.FLOAT),
        helper.make_node("MatMul", ["steps", "float_columns"], ["sums"]),
    ]
    table = numpy_helper.from_array(steps, "table")
    share_table(table, folder)
    for name, product, own in (
        (INTEGER_READOUT, in_integers, {"zero": np.uint8(_MOST_STEPS)}),
        (FLOAT_READOUT, in_floats, {}),
    ):
        _save(_readout(product, table, constants | own), folder / name)
        _check(model, states[:: 1 + len(states) // 64], folder / name)


def export_nearest(folder: Path) -> None:
    """It holds no weights: the service gives it the top words' CNNvecs, wherever they came from."""
    nodes = [
        helper.make_node("Gemm", ["directions", "words"], ["products"], transB=1),
        helper.make_node("Mul", ["products", "scales"], ["scaled"]),
        helper.make_node("Add", ["scaled", "mask"], ["cosines"]),
        helper.make_node("TopK", ["cosines", "count"], ["best", "best_ids"]),
    ]
    inputs = [
        _declare("directions", _REAL, ["texts", "size"]),
        _declare("words", _REAL, ["top_words", "size"]),
        _declare("scales", _REAL, ["top_words"]),
        _declare("mask", _REAL, ["top_words"]),
        _declare("count", _WHOLE, [1]),
    ]
    _save(helper.make_graph(nodes, "nearest", inputs, _BEST), folder / NEAREST)


def export_word_scores(model: LanguageModel, folder: Path) -> None:
    """One word's logit after each state, with no softmax. It reads only those words' rows."""
    steps, scales = quantise(model.word_table)
    share_table(table := numpy_helper.from_array(steps, "table"), folder)
    constants = {"scales": scales[:, 0], "bias": model.word_bias.numpy(), "last": np.array([1])}
    nodes = [
        *(
            helper.make_node("Gather", [name, "ids"], [f"own_{name}"])
            for name in ("table", "scales", "bias")
        ),
        helper.make_node("Cast", ["own_table"], ["vectors"], to=TensorProto.FLOAT),
        helper.make_node("Mul", ["vectors", "states"], ["products"]),
        helper.make_node("ReduceSum", ["products", "last"], ["sums"], keepdims=0),
        helper.make_node("Mul", ["sums", "own_scales"], ["scaled"]),
        helper.make_node("Add", ["scaled", "own_bias"], ["logits"]),
    ]
    inputs = [
        _declare("states", _REAL, ["asks", steps.shape[1]]),
        _declare("ids", _WHOLE, ["asks"]),
    ]
    weights = [table, *(numpy_helper.from_array(v, name) for name, v in constants.items())]
    graph = helper.make_graph(
        nodes, "word_scores", inputs, [_declare("logits", _REAL, ["asks"])], weights
    )
    _save(graph, folder / WORD_SCORES)


def _save(graph: onnx.GraphProto, path: Path) -> None:
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    path.write_bytes(model.SerializeToString())


def _readout(
    product: list[onnx.NodeProto], table: TensorProto, constants: dict[str, Any]
) -> onnx.GraphProto:
    nodes = [
        helper.make_node("Transpose", ["table"], ["columns"]),
        helper.make_node("Sub", ["states", "centre"], ["centred"]),
        helper.make_node("Div", ["centred", "step"], ["scaled"]),
        helper.make_node("Round", ["scaled"], ["rounded"]),
        helper.make_node("Clip", ["rounded", "lowest", "highest"], ["steps"]),
        *product,
        helper.make_node("Mul", ["sums", "scales"], ["products"]),
        helper.make_node("Add", ["products", "bias"], ["logits"]),
        helper.make_node("LogSoftmax", ["logits"], ["chances"]),
        helper.make_node("Reshape", ["chances", "flat"], ["all_chances"]),
        helper.make_node("Gather", ["all_chances", "places"], ["asked"]),
        helper.make_node("Add", ["chances", "mask"], ["offered"]),
        helper.make_node("TopK", ["offered", "count"], ["best", "best_ids"]),
    ]
    words, width = table.dims
    inputs = [
        _declare("states", _REAL, ["texts", width]),
        _declare("places", _WHOLE, ["asks"]),
        _declare("count", _WHOLE, [1]),
        _declare("mask", _REAL, [words]),
    ]
    outputs = [_declare("asked", _REAL, ["asks"]), *_BEST]
    weights = [numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items()]
    return helper.make_graph(nodes, "readout", inputs, outputs, [table, *weights])


def _check(model: LanguageModel, states: Floats, path: Path) -> None:
    expected: NDArray[Any] = np.asarray(model.log_probabilities(states))
    actual, *_ = Graph(path)(
        states=states,
        places=np.arange(expected.size),
        count=np.array([0]),
        mask=np.zeros(expected.shape[1], np.float32),
    )
    divergence = (np.exp(expected) * (expected - actual.reshape(expected.shape))).sum(1).mean()
    if not abs(divergence) <= _MOST_DIVERGENCE:
        raise ExportError(
            f"{path.name} diverges from Keras by {divergence:.3g} nats; nothing was exported."
        )
