"""What a migration supplies in place of the files that an older bundle lacks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

Fields = dict[str, Any]
Run = Callable[..., list[NDArray[Any]]]  # a graph: its inputs by name, and its outputs in order


class StoredGraph(Protocol):
    inputs: list[str]

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]: ...


class StoredFiles(Protocol):
    """The files that a bundle does have."""

    @property
    def is_gpu(self) -> bool: ...

    def text(self, name: str) -> str: ...

    def graph(self, name: str, **resident: NDArray[Any]) -> StoredGraph: ...


@dataclass(frozen=True)
class StandIns:
    files: dict[str, bytes] = field(default_factory=dict)
    # Each is called with the `StoredFiles`, and with the graph's resident inputs by name.
    graphs: dict[str, Callable[..., Run]] = field(default_factory=dict)
