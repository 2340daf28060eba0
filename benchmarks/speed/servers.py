"""Start servers on loopback ports that the system picks."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_PATIENCE_SECONDS = 180
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int

    def url(self, path: str) -> str:
        return f"http://127.0.0.1:{self.port}{path}"

    def fetch(self, path: str, body: bytes | None = None) -> bytes:
        request = urllib.request.Request(self.url(path), body, {"Content-Type": "application/json"})
        with _DIRECT.open(request) as answer:
            return bytes(answer.read())


@contextmanager
def running(
    command: Callable[[int], Sequence[str]], health: str | None, log: Path = Path(os.devnull)
) -> Iterator[Server]:
    """`command` takes the port. With no `health` path, a server is up once it accepts."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with log.open("ab") as sink:
        process = subprocess.Popen(command(port), stdout=sink, stderr=sink, start_new_session=True)
    try:
        _wait(server := Server(process, port), health)
        yield server
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # LitServe leaves its workers behind


def lafz(workers: int = 1, *variables: str) -> AbstractContextManager[Server]:
    serve = ["env", *variables, sys.executable, "-m", "lafz", "serve", "--workers", str(workers)]
    return running(lambda port: [*serve, "--port", str(port)], "/health/ready")


def _wait(server: Server, health: str | None) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and server.process.poll() is None:
        with suppress(OSError):
            if health:
                server.fetch(health)
            else:
                socket.create_connection(("127.0.0.1", server.port)).close()
            return
        time.sleep(0.1)
    raise RuntimeError(f"{server.process.args!r} did not come up.")
