"""A bundle's graphs, opened on one device."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from lafz.bundles.bundle import Bundle
from lafz.bundles.stand_ins import Run
from lafz.runtime.graphs import Graph, Runtime


@dataclass(frozen=True)
class BundleGraphs:
    bundle: Bundle
    runtime: Runtime

    def open(self, name: str, **resident: NDArray[Any]) -> Run:
        """The graph in today's format, whether it is stored so or a migration stands in for it."""
        stand_in = self.bundle.stand_ins.graphs.get(name)
        return stand_in(self, **resident) if stand_in else self.graph(name, **resident)

    def graph(self, name: str, **resident: NDArray[Any]) -> Graph:
        return Graph(self.bundle.path(name), self.runtime, resident)

    def text(self, name: str) -> str:
        return self.bundle.text(name)
