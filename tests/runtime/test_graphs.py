"""What a graph must be like to suit a GPU. Run as a module, this writes the probe."""

import numpy as np
import onnx
import onnx.parser
import pytest

from lafz.bundles.bundle import SHIPPED
from lafz.runtime.sessions.devices import PROBE
from lafz.runtime.sessions.graphs import CUDA, Graph, Runtime
from tests.samples import THIRD_FORMAT_BUNDLES

PROBE_SOURCE = """
<ir_version: 8, opset_import: ["" : 17]>
probe (float[3, 4, 4] x) => (float[3, 1] best, int64[3, 1] places) <int64[1] one = {1}> {
    product = MatMul(x, x)
    most = ReduceMax<axes = [1], keepdims = 0>(product)
    best, places = TopK(most, one)
}
"""
# For each, its inputs that ONNX Runtime reads on the host.
ON_THE_HOST = {
    "Slice": slice(1, None),
    "Reshape": slice(1, 2),
    "Pad": slice(1, 2),
    "Range": slice(3),
}
ON_THE_HOST |= dict.fromkeys(("Expand", "Tile", "TopK"), slice(1, 2))


def test_the_probe_is_its_source():
    assert onnx.load(PROBE) == onnx.parser.parse_model(PROBE_SOURCE)
    assert Graph(PROBE)(x=np.ones((3, 4, 4), "f"))[0].tolist() == [[4]] * 3


def faults(path):
    graph = onnx.load(path, load_external_data=False).graph
    given = {value.name for value in graph.input}
    computed, found = set(), []
    for node in graph.node:
        if "Conv" in node.op_type:
            found.append("a convolution, which cuDNN plans anew for each shape")
        if computed & set(node.input[ON_THE_HOST.get(node.op_type, slice(0))]):
            found.append(f"a {node.op_type} whose bounds must be copied back from the device")
        if node.op_type != "Shape" and (given | computed) & set(node.input):
            computed.update(node.output)
    return set(found)


@pytest.mark.parametrize("folder", sorted(SHIPPED.iterdir()), ids=lambda folder: folder.name)
def test_no_shipped_graph_makes_a_gpu_wait(folder):
    assert {path.name: found for path in folder.glob("*.onnx") if (found := faults(path))} == {}


def test_no_new_graph_does_and_an_old_one_did(tiny):
    assert not [path.name for path in tiny.bundle.glob("*.onnx") if faults(path)]
    assert faults(THIRD_FORMAT_BUNDLES / "tiny/coordinator.onnx")


def test_a_gpu_gets_few_shapes():
    shapes = {Runtime(CUDA).padded(np.ones((size, size, 3)), 2).shape for size in range(1, 513)}
    assert shapes == {(2**power, 2**power, 3) for power in range(3, 10)}
    assert Runtime(CUDA).padded(np.ones(3)).tolist() == [1] * 3 + [0] * 5


if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(PROBE_SOURCE), PROBE)
