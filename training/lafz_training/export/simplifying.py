"""Take out of a converted graph the nodes that only cost time."""

import onnx
from onnx import helper


def multiply_unflattened(graph: onnx.GraphProto) -> None:
    """Keras flattens rows before a product with a matrix, and restores them after.

    ONNX's MatMul needs neither step, and their shapes take half of a small graph's nodes.
    """
    makers = {name: node for node in graph.node for name in node.output}
    pairs = {tensor.name for tensor in graph.initializer if list(tensor.dims) == [2]}

    def made_by(name: str, kind: str) -> onnx.NodeProto | None:
        node = makers.get(name)
        return node if node and node.op_type == kind else None

    for restoring in graph.node:
        product = made_by(restoring.input[0], "MatMul") if restoring.op_type == "Reshape" else None
        flattening = product and made_by(product.input[0], "Reshape")
        if product and flattening and flattening.input[1] in pairs:
            inputs = [flattening.input[0], product.input[1]]
            restoring.CopyFrom(helper.make_node("MatMul", inputs, restoring.output, restoring.name))
    _drop_unread(graph)


def _drop_unread(graph: onnx.GraphProto) -> None:
    read = {value.name for value in graph.output}
    for at in reversed(range(len(graph.node))):
        if read.isdisjoint(graph.node[at].output):
            del graph.node[at]
        else:
            read.update(graph.node[at].input)
    for at in reversed(range(len(graph.initializer))):
        if graph.initializer[at].name not in read:
            del graph.initializer[at]
