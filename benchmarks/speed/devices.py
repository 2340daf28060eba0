"""The engine by batch size, on the CPU and, where it works, on CUDA."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchmarks.speed.serving import Row
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.request import Request
from lafz.runtime.sessions.devices import Device, choose_runtime
from lafz.runtime.sessions.graphs import CUDA

_SIZES = (1, 8, 64)
_REQUESTS = 512


def by_batch_size(bodies: Sequence[Mapping[str, Any]]) -> Iterator[Row]:
    """Time the engine at several batch sizes. All of `bodies` must be in one language."""
    yield ["Requests a second", *(f"In batches of {size}" for size in _SIZES)]
    devices: list[Device] = (
        ["cpu", "cuda"] if choose_runtime("auto", 1).provider == CUDA else ["cpu"]
    )
    jobs: dict[str, list[Request]] = {
        "predict-next": [PredictNextRequest(**body) for body in bodies],
        "classify": [
            ClassifyRequest(text=b["text"], language=b["language"]) for b in bodies if b["text"]
        ],
    }
    for device in devices:
        engine = Engine(Settings(device=device))
        for job, requests in jobs.items():
            warming, *parts = (
                requests[i * _REQUESTS :][:_REQUESTS] for i in range(1 + len(_SIZES))
            )
            _rate(engine, warming, max(_SIZES))
            rates = (_rate(engine, *run) for run in zip(parts, _SIZES, strict=True))
            yield [f"{job}, {device}", *(f"{rate:,.0f}" for rate in rates)]


def _rate(engine: Engine, requests: Sequence[Request], size: int) -> float:
    started = time.perf_counter()
    for first in range(0, len(requests), size):
        engine.answer(requests[first : first + size])
    return len(requests) / (time.perf_counter() - started)
