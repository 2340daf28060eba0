"""Choose between the CPU and CUDA."""

import contextlib
import io
import logging
import platform
import sys
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime

from lafz.errors import DeviceError
from lafz.runtime.sessions.graphs import CPU, CUDA, FATAL_ONLY, Graph, Runtime

Device = Literal["auto", "cpu", "cuda"]

GPU_MEGABYTES = 1024
# This graph has a product, a maximum and a top-k, which need cuBLAS, cuDNN and ONNX Runtime's CUDA
# kernels. A library loads only when a node needs it. tests/runtime/test_graphs.py builds the graph.
PROBE = Path(__file__).with_name("probe.onnx")

_NEXT_POWER_OF_TWO = 0  # with blocks of exactly each size asked for, none fits a larger run

logger = logging.getLogger(__name__)


def choose_runtime(device: Device, threads: int = 1) -> Runtime:
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    if device == "cpu":
        return Runtime(CPU, threads)
    fault = _cuda_fault()
    if fault is None:
        logger.info("Running on the GPU.")
        return Runtime(CUDA, threads)
    if device == "cuda":
        raise DeviceError(
            f"The device is set to cuda, but CUDA does not work: {fault}. {_what_cuda_needs()} "
            "Set LAFZ_DEVICE=auto to run on the CPU instead."
        )
    logger.info("Running on the CPU; CUDA is not available (%s).", fault)
    return Runtime(CPU, threads)


def cuda_works() -> bool:
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    return _cuda_fault() is None


def share_gpu_memory(limit_bytes: int) -> None:
    """Make all graphs that open from now on take their memory from one arena of this size."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cuda", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    arena = onnxruntime.OrtArenaCfg(
        {"max_mem": limit_bytes, "arena_extend_strategy": _NEXT_POWER_OF_TWO}
    )
    onnxruntime.create_and_register_allocator_v2(CUDA, memory, {}, arena)


def _cuda_fault() -> str | None:
    """Return why a small test graph cannot run on the GPU, or None if it can."""
    if CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA provider"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()  # prints, and does not raise, what it could not load
    try:
        Graph(PROBE, Runtime(CUDA))(x=np.ones((3, 4, 4), np.float32))
    except Exception as error:  # ONNX Runtime's errors share no other base
        missing = [line for line in printed.getvalue().splitlines() if "Failed to load" in line]
        return missing[0] if missing else " ".join(str(error).split())
    return None


def _what_cuda_needs() -> str:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return "Lafz installs ONNX Runtime's GPU build only on Linux for x86-64."
    return (
        "It needs an NVIDIA GPU with driver 580 or later, and CUDA 13 with cuDNN 9, "
        "which Lafz's `cuda` extra installs."
    )
