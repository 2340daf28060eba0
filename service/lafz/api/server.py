"""Run the application in one process, or in several that share a port."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from lafz import metrics
from lafz.api.app import create_app
from lafz.api.logs import log_as_json
from lafz.engine.engine import Engine
from lafz.errors import LafzError
from lafz.settings import Settings

_SWITCH_SECONDS = 0.0005  # how long a thread waits for the interpreter's lock; the default is 0.005
_SILENT_WORKER_SECONDS = 30  # loading a lexicon can hold the lock for several


def serve(settings: Settings) -> None:
    log_as_json()
    configure = partial(
        uvicorn.Config,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        log_config=None,
        access_log=False,  # it would log URLs, and a caller may put text into one
        timeout_worker_healthcheck=_SILENT_WORKER_SECONDS,
    )
    if settings.workers == 1:
        server = uvicorn.Server(configure(_open_app(settings)))
        with suppress(KeyboardInterrupt):  # uvicorn raises it again once it has shut down
            server.run()
        return
    config = configure(partial(_open_worker, settings), factory=True)
    with tempfile.TemporaryDirectory(prefix="lafz-metrics-") as folder:
        os.environ[metrics.SHARED_FOLDER] = folder
        supervisor = _Supervisor(config, [config.bind_socket()])
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise LafzError("A worker could not start; its message is above.")


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        earlier = {worker.pid for worker in self.processes}
        super().keep_subprocess_alive()
        for pid in filter(None, earlier - {worker.pid for worker in self.processes}):
            metrics.forget_worker(pid, Path(os.environ[metrics.SHARED_FOLDER]))


def _open_worker(settings: Settings) -> FastAPI:
    log_as_json()
    threading.Thread(target=_stop_after_supervisor, daemon=True).start()
    try:
        return _open_app(settings)
    except LafzError as error:
        print(f"lafz: {error}", file=sys.stderr)
        raise SystemExit(STARTUP_FAILURE) from None


def _stop_after_supervisor() -> None:
    """A worker that outlived a killed supervisor would keep the port from the next one."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        signal.raise_signal(signal.SIGTERM)


def _open_app(settings: Settings) -> FastAPI:
    app = create_app(Engine(settings))
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.collect()
    gc.freeze()  # or each full collection would walk the lexicons, with every request waiting
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps what loading has freed
    return app
