"""Load a server with wrk."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

_SCRIPT = Path(__file__).with_name("post.lua")


class Load(NamedTuple):
    requests: int
    seconds: float
    failed: int
    median: float  # milliseconds
    p99: float

    @property
    def rate(self) -> float:
        return (self.requests - self.failed) / self.seconds


class Bodies:
    """Request bodies for wrk. Each run starts where the last stopped, so none is sent twice."""

    def __init__(self, bodies: Sequence[Mapping[str, Any]], path: Path) -> None:
        """A body may have a `route` key, which says where to send it."""
        with path.open("w", encoding="utf-8") as file:
            for body in map(dict, bodies):
                print(body.pop("route", ""), json.dumps(body, ensure_ascii=False), file=file)
        self.path, self.size, self.sent = path, len(bodies), 0


def wrk(url: str, connections: int, seconds: int, bodies: Bodies | None = None) -> Load:
    options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "60s", "-s", str(_SCRIPT)]
    posts = ["--", str(bodies.path), str(bodies.sent)] if bodies else []
    run = subprocess.run(["wrk", *options, url, *posts], check=True, capture_output=True, text=True)
    load = Load(**json.loads(run.stdout.splitlines()[-1]))
    if bodies:
        bodies.sent += load.requests + connections + 1
    return load
