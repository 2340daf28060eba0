"""A bundle's graphs, opened on one device."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.stand_ins import Run
from lafz.runtime.sessions.graphs import Graph, Runtime, prepare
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
        prepared = (
            None if self.runtime.is_gpu else self.indexes.files(index, partial(prepare, path))
        )
        return Graph(path, self.runtime, resident, prepared, self.bundle.stand_ins.cuda_options)

    def text(self, name: str) -> str:
        return self.bundle.text(name)
