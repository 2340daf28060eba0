"""Real servers for tests, on loopback ports that the system picks."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import httpx2
import pytest
import redis
import uvicorn
from prometheus_client.parser import text_string_to_metric_families

_PATIENCE_SECONDS = 120
# TensorFlow's threads add in any order, and training magnifies the rounding.
_REPEATABLE_SUMS = {
    "TF_DETERMINISTIC_OPS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
}


def clean_environment():
    kept = {name: value for name, value in os.environ.items() if not name.startswith("LAFZ_")}
    return mock.patch.dict(os.environ, kept | _REPEATABLE_SUMS, clear=True)


def require(request, program):
    if not shutil.which(program):
        _stop(request, f"{program} is not installed")


def npm_file(request, name):
    if not (path := Path(__file__).parents[1] / ".venv/npm" / name).exists():
        _stop(request, f"{name} is absent; `make .venv/npm` fetches it")
    return path


def _stop(request, reason):
    (pytest.fail if request.config.getoption("--require-programs") else pytest.skip)(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(process, is_up):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and process.poll() is None:
        with suppress(httpx2.TransportError, redis.ConnectionError):
            if is_up():
                return
        time.sleep(0.05)
    raise AssertionError(f"{process.args} did not come up")


def eventually(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class RedisServer:
    def __init__(self, folder, options=("--save", "")):
        self._folder, self._options, self.port = folder, options, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        folder, port = self._folder, self.port
        (settings := folder / "redis.conf").write_text(f"bind 127.0.0.1\nport {port}\n")
        self.process = subprocess.Popen(
            ["redis-server", settings, *self._options],
            cwd=folder,
            stdout=subprocess.DEVNULL,
        )
        wait_for(self.process, self.client.ping)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def slow_link(target, bytes_per_second):
    """The port of a relay to the port `target`."""

    def carry(source, sink):
        with suppress(OSError), source, sink:
            while chunk := source.recv(2**16):
                sink.sendall(chunk)
                time.sleep(len(chunk) / bytes_per_second)

    def relay():
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", target))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=pair, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        threading.Thread(target=relay, daemon=True).start()
        yield listener.getsockname()[1]


@contextmanager
def listening(app):
    """The address of an application that this process serves, on models that it has loaded."""
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_config=None, access_log=False))
    (thread := threading.Thread(target=server.run)).start()
    try:
        eventually(lambda: server.started)
        with mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
            yield f"http://127.0.0.1:{port}"
    finally:
        server.should_exit = True
        thread.join()


LAFZ = [sys.executable, "-m", "lafz"]


@contextmanager
def serving(folder, **variables):
    """A client of `lafz serve`, which runs in `folder` and logs to its server.log."""
    port = free_port()
    with (folder / "server.log").open("a") as log:
        process = subprocess.Popen(
            [*LAFZ, "serve", "--port", str(port)],
            cwd=folder,
            env={**os.environ, **variables},
            stdout=log,
            stderr=log,
        )
    try:
        with httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=_PATIENCE_SECONDS
        ) as client:
            client.process = process
            wait_for(process, lambda: client.get("/health/ready").is_success)
            yield client
    finally:
        process.terminate()
        process.wait()


def metric(client, name, **labels):
    answer = client.get("/metrics", headers={"Connection": "close"})
    return sum(
        sample.value
        for family in text_string_to_metric_families(answer.text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


def connect(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)


def is_listening(client):
    with suppress(ConnectionError), connect(client):
        return True
    return False
