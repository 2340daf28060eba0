"""A bundle's graphs, opened on one device."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.stand_ins import Run
from lafz.runtime.sessions.graphs import Graph, GraphFiles, Runtime, prepare
from lafz.runtime.storage.indexes import Indexes


@dataclass(frozen=True)
class BundleGraphs:
    bundle: Bundle
    runtime: Runtime
    indexes: Indexes

    def open(self, name: str, **resident: NDArray[Any]) -> Run:
        """Open a graph in the current format. A migration may supply a stand-in for it."""
        stand_in = self.bundle.stand_ins.graphs.get(name)
        return stand_in(self, **resident) if stand_in else self.graph(name, **resident)

    def graph(self, name: str, **resident: NDArray[Any]) -> Graph:
        path, index = self.bundle.path(name), f"{name}-{onnxruntime.__version__}"
        read = partial(_graph_files, self.bundle, name)
        prepared = None
        if not self.runtime.is_gpu:
            prepared = self.indexes.files(index, lambda folder: prepare(read(), folder / name))
        options = self.bundle.stand_ins.cuda_options
        return Graph(path, self.runtime, resident, prepared, options, read)

    def text(self, name: str) -> str:
        return self.bundle.text(name)


def _graph_files(bundle: Bundle, name: str) -> GraphFiles:
    graph = bundle.read(name)
    # A graph names each file of weights that it shares with other graphs.
    shared = [
        f for f in bundle.manifest.files if f.endswith((".bin", "data")) and f.encode() in graph
    ]
    return GraphFiles(graph, {file: bundle.read(file) for file in shared})
