"""How time and memory grow: with a text's length, and with the requests that a worker has had."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Iterator, Mapping
from pathlib import Path

import psutil

from benchmarks.speed.load import Bodies, wrk
from benchmarks.speed.servers import lafz
from benchmarks.speed.serving import CROWD, ROUTE, Row
from lafz.engine.engine import Engine
from lafz.jobs.classification.schema import ClassifyRequest
from lafz.jobs.next_word.schema import PredictNextRequest
from lafz.jobs.request import Request
from lafz.jobs.spelling.schema import SpellcheckRequest

SHORT, LONG = 10_000, 100_000

_READINGS = 4
_STEP_SECONDS = 5
_MEGABYTE = 10**6


def by_length(engine: Engine, texts: Mapping[str, str]) -> Iterator[Row]:
    """Compare a long text with its tenths, so that both sizes have the same words."""
    yield ["Job", "Language", "Seconds, long", "Time ratio", "Peak MB, long", "Memory ratio"]
    for kind in (SpellcheckRequest, PredictNextRequest, ClassifyRequest):
        for language, text in texts.items():
            whole = kind(text=text, language=language)
            tenths = [
                kind(text=text[index : index + SHORT], language=language)
                for index in range(0, LONG, SHORT)
            ]
            short, long = (
                sum(_seconds(engine, r) for r in tenths) / len(tenths),
                _seconds(engine, whole),
            )
            small, large = _peak(engine, tenths[0]), _peak(engine, whole)
            figures = long, long / short, large / _MEGABYTE, large / small
            yield [kind.__name__.removesuffix("Request"), language, *(f"{f:.1f}" for f in figures)]


def under_mixed_requests(bodies: Bodies, requests: int, scratch: Path) -> Iterator[Row]:
    """Measure a server's PSS. It gets its own indexes, since PSS divides pages that others map."""
    cache = f"LAFZ_CACHE_DIR={scratch / 'cache'}"
    subprocess.run(["env", cache, sys.executable, "-m", "lafz", "index"], check=True)
    yield ["Workers", "Requests", "Megabytes of all its processes"]
    for workers, steps in ((1, _READINGS), (2, 1)):
        bodies.sent = 0
        with lafz(workers, cache) as server:
            parent = psutil.Process(server.process.pid)
            for reading in range(steps + 1):
                while bodies.sent < requests * reading / _READINGS:
                    if wrk(server.url(ROUTE), CROWD, _STEP_SECONDS, bodies).failed:
                        raise RuntimeError(
                            f"With {workers=}, a request before {bodies.sent} failed."
                        )
                if reading or workers == 1:
                    used = sum(p.memory_full_info().pss for p in [parent, *parent.children(True)])
                    yield [str(workers), f"{bodies.sent:,}", f"{used / _MEGABYTE:.0f}"]


def _seconds(engine: Engine, request: Request) -> float:
    started = time.perf_counter()
    _answer(engine, request)
    return time.perf_counter() - started


def _peak(engine: Engine, request: Request) -> int:
    """Return the peak memory of Python and NumPy. ONNX Runtime's does not grow with the text."""
    tracemalloc.start()
    _answer(engine, request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _answer(engine: Engine, request: Request) -> None:
    if isinstance(outcome := engine.answer([request])[0], Exception):
        raise outcome
