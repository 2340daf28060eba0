"""A bundle's graphs, opened on one device."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.stand_ins import Run
from lafz.runtime.sessions.graphs import Graph, GraphFiles, Runtime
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
        read, options = partial(_graph_files, self.bundle, name), self.bundle.stand_ins.cuda_options
        return Graph(self.bundle.path(name), self.runtime, resident, options, read)

    def text(self, name: str) -> str:
        return self.bundle.text(name)


def _graph_files(bundle: Bundle, name: str) -> GraphFiles:
    graph = bundle.read(name)
    # A graph names each file of weights that it shares with other graphs.
    shared = [
        f for f in bundle.manifest.files if f.endswith((".bin", "data")) and f.encode() in graph
    ]
    return GraphFiles(graph, {file: bundle.read(file) for file in shared})
