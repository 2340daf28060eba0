"""Take out of a converted graph the nodes that only cost time.

For one short text, starting a node costs about as much as its arithmetic.
"""

import numpy as np
import onnx
from onnx import numpy_helper

_TWO = "simplifying/two"


def simplify(graph: onnx.GraphProto) -> None:
    rewriter = _Rewriter(graph)
    graph.initializer.append(numpy_helper.from_array(np.array(2, np.float32), _TWO))
    rules = {
        "Reshape": rewriter.unflattened,
        "Gather": rewriter.unwrapped,
        "Mul": rewriter.as_in_a_norm,
    }
    for node in graph.node:
        if node.op_type in rules and (simpler := rules[node.op_type](node)):
            kind, *inputs = simpler
            if kind != node.op_type:
                del node.attribute[:]
            node.op_type, node.input[:] = kind, inputs
    _drop_unread(graph)


class _Rewriter:
    """Simplifies nodes. Each rule returns the operator and the inputs of an equivalent node."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self._makers = {name: node for node in graph.node for name in node.output}
        self._pairs = {tensor.name for tensor in graph.initializer if list(tensor.dims) == [2]}

    def unflattened(self, restoring: onnx.NodeProto) -> list[str] | None:
        """Keras flattens rows before a product with a matrix, and restores them after."""
        product = self._made_by(restoring.input[0], "MatMul")
        flattening = self._made_by(restoring.input[0], "MatMul", "Reshape")
        if product and flattening and flattening.input[1] in self._pairs:
            return ["MatMul", flattening.input[0], product.input[1]]
        return None

    def unwrapped(self, gather: onnx.NodeProto) -> list[str] | None:
        """Keras adds the size to each negative index, which ONNX's Gather does by itself."""
        compared = self._made_by(gather.input[1], "Add", "Mul", "Cast", "Less", "Cast")
        return ["Gather", gather.input[0], compared.input[0]] if compared else None

    def as_in_a_norm(self, product: onnx.NodeProto) -> list[str] | None:
        """ONNX Runtime makes one node of an RMS norm, if it has a power and a quotient."""
        first, second = product.input
        if reciprocal := self._made_by(second, "Reciprocal"):
            return ["Div", first, reciprocal.input[0]]
        return ["Pow", first, _TWO] if first == second else None

    def _made_by(self, name: str, kind: str, *earlier: str) -> onnx.NodeProto | None:
        """The last of a chain of these kinds, in which each makes an input of the one before."""
        if (node := self._makers.get(name)) is None or node.op_type != kind:
            return None
        found = (self._made_by(source, *earlier) for source in node.input) if earlier else [node]
        return next(filter(None, found), None)


def _drop_unread(graph: onnx.GraphProto) -> None:
    read = {value.name for value in graph.output}
    for index in reversed(range(len(graph.node))):
        if read.isdisjoint(graph.node[index].output):
            del graph.node[index]
        else:
            read.update(graph.node[index].input)
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in read:
            del graph.initializer[index]
