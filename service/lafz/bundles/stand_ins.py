"""What a migration supplies in place of the files that an older bundle lacks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lafz.common.arrays import Floats, Ids

Fields = dict[str, Any]
Run = Callable[..., list[NDArray[Any]]]  # a graph: its inputs by name, and its outputs in order


class StoredGraph(Protocol):
    inputs: list[str]

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]: ...


class Device(Protocol):
    @property
    def is_gpu(self) -> bool: ...

    def run_size(self, on_a_cpu: int) -> int: ...

    def padded_size(self, size: int) -> int: ...

    def padded(self, values: NDArray[Any]) -> NDArray[Any]: ...


class OutputHead(Protocol):
    """Turns states into words' scores. `LanguageModel` describes both methods."""

    def scores(self, states: Floats, owners: Ids, ids: NDArray[np.int32]) -> Floats: ...

    def read_out(
        self, states: Floats, owners: Ids, ids: NDArray[np.int32], count: int
    ) -> tuple[Floats, Floats, NDArray[np.int32]]: ...


class StoredFiles(Protocol):
    """The files that a bundle does have."""

    @property
    def runtime(self) -> Device: ...

    def open(self, name: str, **resident: NDArray[Any]) -> Run: ...

    def text(self, name: str) -> str: ...

    def graph(self, name: str, **resident: NDArray[Any]) -> StoredGraph: ...


@dataclass
class StandIns:
    files: dict[str, bytes] = field(default_factory=dict)
    # Each is called with the `StoredFiles`, and with the graph's resident inputs by name.
    graphs: dict[str, Callable[..., Run]] = field(default_factory=dict)
    output_head: Callable[[StoredFiles, Floats], OutputHead] | None = None  # given the word mask
    cuda_options: dict[str, str] = field(default_factory=dict)  # that the bundle's graphs need
    # Whether the bundle's answers rest on CNNvecs that are not rounded to a byte.
    needs_fine_cnnvecs: bool = False
