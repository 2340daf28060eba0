"""The one place that opens ONNX Runtime."""

import contextlib
import io
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.datasets import get_example

from lafz.errors import DeviceError

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
GPU_MEGABYTES = 1024  # for each graph

Device = Literal["auto", "cpu", "cuda"]

_GPU_RUN_FACTOR = 8
_FATAL_ONLY = 4  # failures reach us as exceptions, so ONNX Runtime's own log would repeat them
_CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default searches anew for each input shape
    "arena_extend_strategy": "kSameAsRequested",  # the default doubles each graph's arena
    "use_tf32": "0",  # so that replicas with and without a GPU can share CNNvecs
}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runtime:
    provider: str = CPU
    threads: int = 1
    gpu_megabytes: int = GPU_MEGABYTES
    profiles: Path | None = None  # a folder, in which each graph records where its nodes ran

    @property
    def is_gpu(self) -> bool:
        return self.provider == CUDA

    def run_size(self, on_a_cpu: int) -> int:
        """How many rows go into one run. A GPU is quick on a run, and slow to start one."""
        return on_a_cpu * _GPU_RUN_FACTOR if self.is_gpu else on_a_cpu

    @property
    def warm_sizes(self) -> tuple[int, ...]:
        """Batches to run at the start. A GPU loads a kernel, and takes memory, on first use."""
        return (64, 8, 1) if self.is_gpu else (1,)


ON_THE_CPU = Runtime()


class Graph:
    def __init__(
        self,
        path: Path,
        runtime: Runtime = ON_THE_CPU,
        resident: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        """`resident` inputs are the same in every run, so they go to the device once."""
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = runtime.threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Each graph's arena would keep the memory of the largest request that it has seen.
        options.enable_cpu_mem_arena = False
        if runtime.profiles:
            options.enable_profiling = True
            options.profile_file_prefix = str(runtime.profiles / path.stem)
        bounded = _CUDA_OPTIONS | {"gpu_mem_limit": str(runtime.gpu_megabytes * 2**20)}
        providers = [(CUDA, bounded), CPU] if runtime.provider == CUDA else [CPU]
        self._session = onnxruntime.InferenceSession(
            path, options, providers, enable_fallback=False
        )
        self.inputs = [argument.name for argument in self._session.get_inputs()]
        if self.provider != runtime.provider:
            raise DeviceError(f"ONNX Runtime could not start its {runtime.provider}")
        device = "cuda" if runtime.provider == CUDA else "cpu"
        self._resident = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(values, device)
            for name, values in (resident or {}).items()
        }

    @property
    def provider(self) -> str:
        return str(self._session.get_providers()[0])

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Inputs that this graph has no use for are left out."""
        inputs |= self._resident
        return list(self._session.run(None, {name: inputs[name] for name in self.inputs}))


def choose_runtime(device: Device, threads: int, gpu_megabytes: int = GPU_MEGABYTES) -> Runtime:
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    if device == "cpu":
        return Runtime(CPU, threads)
    fault = _cuda_fault()
    if fault is None:
        logger.info("Running on the GPU.")
        return Runtime(CUDA, threads, gpu_megabytes)
    if device == "cuda":
        raise DeviceError(
            f"The device is set to cuda, but CUDA does not work: {fault}. It needs an NVIDIA GPU, "
            "its driver and Lafz's `cuda` extra. Set LAFZ_DEVICE=auto to run on the CPU instead."
        )
    logger.info("Running on the CPU; CUDA is not available (%s).", fault)
    return Runtime(CPU, threads)


def _cuda_fault() -> str | None:
    """Why a small graph cannot be run on the GPU, or None if it can."""
    if CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA provider"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()  # prints, and does not raise, what it could not load
    try:
        probe = Graph(Path(get_example("sigmoid.onnx")), Runtime(CUDA))
        probe(x=np.zeros((3, 4, 5), np.float32))
    except Exception as error:  # ONNX Runtime's errors share no other base
        missing = [line for line in printed.getvalue().splitlines() if "Failed to load" in line]
        return missing[0] if missing else " ".join(str(error).split())
    return None
