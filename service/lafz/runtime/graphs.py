"""The one place that opens ONNX Runtime."""

import contextlib
import io
import logging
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

Device = Literal["auto", "cpu", "cuda"]
Floats = NDArray[np.float32]

_FATAL_ONLY = 4  # failures reach us as exceptions, so ONNX Runtime's own log would repeat them
_CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default searches anew for each input shape
    "use_tf32": "0",  # so that replicas with and without a GPU can share CNNvecs
}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runtime:
    provider: str = CPU
    threads: int = 1


class Graph:
    def __init__(self, path: Path, runtime: Runtime) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = runtime.threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Each graph's arena would keep the memory of the largest request that it has seen.
        options.enable_cpu_mem_arena = False
        providers = [(CUDA, _CUDA_OPTIONS), CPU] if runtime.provider == CUDA else [CPU]
        self._session = onnxruntime.InferenceSession(
            path, options, providers, enable_fallback=False
        )
        self._inputs = [argument.name for argument in self._session.get_inputs()]
        if self.provider != runtime.provider:
            raise DeviceError(f"ONNX Runtime could not start its {runtime.provider}")

    @property
    def provider(self) -> str:
        return str(self._session.get_providers()[0])

    def __call__(self, **inputs: NDArray[Any]) -> Floats:
        """The graph's one output. Inputs that this graph has no use for are left out."""
        output: Floats = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return output


def choose_runtime(device: Device, threads: int) -> Runtime:
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    if device == "cpu":
        return Runtime(CPU, threads)
    fault = _cuda_fault()
    if fault is None:
        logger.info("Running on the GPU.")
        return Runtime(CUDA, threads)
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
