"""A bundle's graphs, opened on one device."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.stand_ins import Run
from lafz.runtime.graphs import Graph, Runtime, prepare
from lafz.runtime.indexes import Indexes


@dataclass(frozen=True)
class BundleGraphs:
    bundle: Bundle
    runtime: Runtime
    indexes: Indexes

    @property
    def is_gpu(self) -> bool:
        return self.runtime.is_gpu

    def open(self, name: str, **resident: NDArray[Any]) -> Run:
        """The graph in today's format, whether it is stored so or a migration stands in for it."""
        stand_in = self.bundle.stand_ins.graphs.get(name)
        return stand_in(self, **resident) if stand_in else self.graph(name, **resident)

    def graph(self, name: str, **resident: NDArray[Any]) -> Graph:
        path, index = self.bundle.path(name), f"{name}-{onnxruntime.__version__}"
        prepared = None if self.is_gpu else self.indexes.files(index, partial(prepare, path))
        return Graph(path, self.runtime, resident, prepared)

    def text(self, name: str) -> str:
        return self.bundle.text(name)
