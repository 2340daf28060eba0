"""Graphs on ONNX Runtime."""

import ctypes
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lafz.errors import DeviceError

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
FATAL_ONLY = 4  # a failure reaches Lafz as an exception, so ONNX Runtime's log would only repeat it

Element = TypeVar("Element", bound=np.generic)

_GPU_RUN_FACTOR = 8
_MIN_PADDED = 8
_CUDA_OPTIONS = {"use_tf32": "0"}  # so that replicas with and without a GPU can share CNNvecs


@dataclass(frozen=True)
class Runtime:
    provider: str = CPU
    threads: int = 1
    profiles: Path | None = None  # a folder, in which each graph records where its nodes ran

    @property
    def is_gpu(self) -> bool:
        return self.provider == CUDA

    @property
    def warm_sizes(self) -> tuple[int, ...]:
        """Return the batch sizes to run at start.

        A GPU loads kernels and takes memory on first use.
        """
        return (64, 8, 1) if self.is_gpu else (1,)

    def run_size(self, on_a_cpu: int) -> int:
        """Return how many rows to put into one run.

        A GPU gets more, since starting a run is slow there.
        """
        return on_a_cpu * _GPU_RUN_FACTOR if self.is_gpu else on_a_cpu

    def padded_size(self, size: int) -> int:
        """Round a size up on a GPU, so that shapes are few and memory blocks can be reused."""
        return max(_MIN_PADDED, 1 << (size - 1).bit_length()) if self.is_gpu else size

    def padded(self, values: NDArray[Element], axes: int = 1) -> NDArray[Element]:
        """On a GPU, pad the first `axes` axes with zeros to their `padded_size`."""
        if not self.is_gpu:
            return values
        extra = [(0, self.padded_size(size) - size) for size in values.shape[:axes]]
        return np.pad(values, extra + [(0, 0)] * (values.ndim - len(extra)))

    def all_padded(self, inputs: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """On a GPU, pad the first axis of each input."""
        return (
            {name: self.padded(values) for name, values in inputs.items()}
            if self.is_gpu
            else inputs
        )


ON_THE_CPU = Runtime()


class GraphFiles(NamedTuple):
    """A graph and its external weights, in memory. ONNX Runtime would map them from a path."""

    graph: bytes
    weights: dict[str, bytes]

    def add_weights_to(self, options: onnxruntime.SessionOptions) -> None:
        if self.weights:
            names, contents = list(self.weights), list(self.weights.values())
            sizes = list(map(len, contents))
            options.add_external_initializers_from_files_in_memory(names, contents, sizes)


class Graph:
    def __init__(
        self,
        path: Path,
        runtime: Runtime = ON_THE_CPU,
        resident: Mapping[str, NDArray[Any]] | None = None,
        cuda_options: Mapping[str, str] | None = None,
        read: Callable[[], GraphFiles] | None = None,
    ) -> None:
        """`resident` inputs are the same in every run, so they go to the device once.

        `read` takes the place of the files at `path`, where a user may replace those.
        """
        self._path, self._runtime, self._read = path.absolute(), runtime, read
        self._cuda_options = {**_CUDA_OPTIONS, **(cuda_options or {})}
        self._session: onnxruntime.InferenceSession | None = None
        self.inputs = [argument.name for argument in self._open().get_inputs()]
        device = "cuda" if runtime.provider == CUDA else "cpu"
        self._resident = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(values, device)
            for name, values in (resident or {}).items()
        }
        if runtime.threads > 1 or runtime.provider == CUDA:
            _LOST_IN_A_FORK.add(self)

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Run the graph. Inputs that it does not have are ignored."""
        inputs |= self._resident
        session = self._session or self._open()
        return list(session.run(None, {name: inputs[name] for name in self.inputs}))

    def abandon_session(self) -> None:
        """Drop the session in a forked child, where its threads do not exist."""
        # The docs promise that a `Lafz` can be forked. The session's destructor would wait for the
        # lost threads forever, also at exit, and only a leaked reference keeps it from running.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session = None

    def _open(self) -> onnxruntime.InferenceSession:
        runtime, options = self._runtime, onnxruntime.SessionOptions()
        options.log_severity_level = FATAL_ONLY
        options.intra_op_num_threads = runtime.threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Each graph's arena would keep the memory of the largest request that it has seen.
        options.enable_cpu_mem_arena = False
        # It would keep a plan for every shape of input that it has seen.
        options.enable_mem_pattern = False
        if runtime.provider == CUDA:
            options.add_session_config_entry("session.use_env_allocators", "1")
            options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        if runtime.profiles:
            options.enable_profiling = True
            options.profile_file_prefix = str(runtime.profiles / self._path.stem)
        graph: Path | bytes = self._path
        if self._read:
            files = self._read()
            files.add_weights_to(options)
            graph = files.graph
        providers = [(CUDA, self._cuda_options), CPU] if runtime.provider == CUDA else [CPU]
        session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=False)
        if session.get_providers()[0] != runtime.provider:
            raise DeviceError(f"ONNX Runtime could not start its {runtime.provider}")
        # It keeps the graph's bytes only to start again on another provider, which is switched off.
        session._model_bytes = None
        self._session = session
        return session


_LOST_IN_A_FORK: WeakSet[Graph] = WeakSet()


def _after_fork() -> None:
    for graph in _LOST_IN_A_FORK:
        graph.abandon_session()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
