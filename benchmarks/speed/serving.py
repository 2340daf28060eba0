"""`/predict-next` over HTTP: beside LitServe, beside an empty route, and beside heavy work."""

import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from itertools import product
from threading import Event
from typing import NamedTuple

from benchmarks.speed.load import Bodies, Load, wrk
from benchmarks.speed.servers import Server, lafz, running

ROUTE = "/predict-next"
CROWD = 32

_WARM_SECONDS = 5  # also for every worker to have loaded
_WORKERS = sorted({1, len(os.sched_getaffinity(0))})

Row = list[str]


class PeerSetting(NamedTuple):
    batch: int
    wait: float
    workers: int
    fast_queue: int


_FOR_A_CROWD = [
    PeerSetting(batch, wait, workers, fast_queue)
    for (batch, wait), workers, fast_queue in product([(16, 0.002), (32, 0.01)], _WORKERS, (0, 1))
]
_FOR_ONE = [PeerSetting(1, 0, 1, fast_queue) for fast_queue in (0, 1)]


def against_litserve(bodies: Bodies, seconds: int) -> Iterator[Row]:
    yield ["Server", "Connections", "Requests a second", "Median, ms", "p99, ms", "Failed"]
    for workers in _WORKERS:
        with lafz(workers) as server:
            name, post = f"Lafz, {workers=}", _warmed(server, bodies)
            yield _row(name, CROWD, post(CROWD, seconds))
            yield _row("… `/health/live`", CROWD, wrk(server.url("/health/live"), CROWD, seconds))
            yield _row(name, 1, post(1, seconds))
    for connections, settings in ((CROWD, _FOR_A_CROWD), (1, _FOR_ONE)):
        for setting in settings:
            with _litserve(setting) as server:
                name = ", ".join(f"{name}={value}" for name, value in setting._asdict().items())
                load = _warmed(server, bodies)(connections, seconds)
                yield _row(f"LitServe, {name}", connections, load)


def beside_long_checks(bodies: Bodies, long_text: str, seconds: int) -> Iterator[Row]:
    yield ["Connections", "p99 alone, ms", "p99 beside long spell checks, ms", "Ratio"]
    check = json.dumps({"text": long_text}, ensure_ascii=False).encode()
    with lafz() as server, ThreadPoolExecutor(1) as pool:
        post, enough = _warmed(server, bodies), Event()

        def keep_checking() -> None:
            while not enough.is_set():
                server.fetch("/spellcheck", check)

        alone = {connections: post(connections, seconds).p99 for connections in (1, CROWD)}
        checking = pool.submit(keep_checking)
        beside = {connections: post(connections, seconds).p99 for connections in alone}
        enough.set()
        checking.result()
    for connections, p99 in beside.items():
        figures = alone[connections], p99, p99 / alone[connections]
        yield [str(connections), *(f"{figure:.1f}" for figure in figures)]


def _warmed(server: Server, bodies: Bodies) -> partial[Load]:
    bodies.sent = 0
    post = partial(wrk, server.url(ROUTE), bodies=bodies)
    post(CROWD, _WARM_SECONDS)
    return post


def _litserve(setting: PeerSetting) -> AbstractContextManager[Server]:
    peer = [sys.executable, "-m", "benchmarks.speed.peer"]
    return running(lambda port: [*peer, *map(str, (port, *setting))], "/health")


def _row(name: str, connections: int, load: Load) -> Row:
    figures = f"{load.rate:,.0f}", f"{load.median:.1f}", f"{load.p99:.1f}", str(load.failed)
    return [name, str(connections), *figures]
