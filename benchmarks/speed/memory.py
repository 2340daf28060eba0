"""How a server's memory grows with the requests that it has had."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.speed.load import Bodies, wrk
from benchmarks.speed.servers import lafz
from benchmarks.speed.serving import CROWD, ROUTE, Row

_READINGS = 4
_STEP_SECONDS = 5
_MEGABYTE = 10**6


def under_mixed_requests(bodies: Bodies, requests: int, scratch: Path) -> Iterator[Row]:
    """Measure a server's PSS. It gets its own indexes, since PSS divides pages that others map."""
    cache = f"LAFZ_CACHE_DIR={scratch / 'cache'}"
    subprocess.run(["env", cache, sys.executable, "-m", "lafz", "index"], check=True)
    yield ["Workers", "Requests", "Megabytes of all its processes"]
    on_disk = sum(path.stat().st_size for path in (scratch / "cache").rglob("*") if path.is_file())
    yield ["The indexes on disk", "", f"{on_disk / _MEGABYTE:.0f}"]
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
