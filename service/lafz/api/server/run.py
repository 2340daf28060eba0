"""Run the application in one process, or in several that share a port."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE

from lafz.api.app import create_app
from lafz.api.logs import log_as_json
from lafz.api.server.allocator import (
    keep_releasing_freed_memory,
    release_freed_memory,
    use_one_heap,
)
from lafz.api.server.protocol import MemoryBudget, Protocol
from lafz.api.server.supervisor import supervise
from lafz.common import metrics
from lafz.common.parent import when_parent_ends
from lafz.common.signals import end_at_once_on_signals
from lafz.engine.engine import Engine
from lafz.engine.settings import Settings
from lafz.errors import LafzError, SettingError
from lafz.runtime.sessions.devices import cuda_works

_SWITCH_SECONDS = 0.0005  # how long a thread waits for the interpreter's lock; the default is 0.005
# A search for garbage stops every thread. So young objects are searched in small numbers,
# and those that survive only seldom: nearly all belong to a long request that is still under way.
_GARBAGE_THRESHOLDS = 1000, 500
_BODIES_HELD = 32  # of the largest size, in one worker at one time
_SILENT_WORKER_SECONDS = 30  # loading a lexicon can hold the lock for several


def serve(settings: Settings) -> None:
    end_at_once_on_signals()  # until uvicorn installs its own handler
    log_as_json()
    _check_address(settings.host, settings.port)
    budget = MemoryBudget(_BODIES_HELD * max(settings.max_body_bytes, 2**21))
    protocol = partial(Protocol, patience=settings.patience_seconds, budget=budget)
    configure = partial(
        uvicorn.Config,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        http=protocol,  # type: ignore[arg-type]
        ws="none",  # no route has one, and its refusal would be logged with the URL
        log_config=None,
        access_log=False,  # it would log URLs, and a caller may put text into one
        timeout_graceful_shutdown=settings.grace_seconds,
        timeout_worker_healthcheck=_SILENT_WORKER_SECONDS,
    )
    try:
        if settings.workers == 1:
            with suppress(KeyboardInterrupt):  # uvicorn raises it again once it has shut down
                uvicorn.Server(configure(_ready_to_serve(_open_app(settings)))).run()
        else:
            app = _open_app(settings) if _may_share_models(settings) else None
            supervise(configure(partial(_open_worker, settings, app), factory=True), bool(app))
    except SystemExit as end:
        if end.code != STARTUP_FAILURE:
            raise
        raise LafzError("The server could not start; the cause is above.") from None


def _check_address(host: str, port: int) -> None:
    """Fail now if the address cannot be bound, and not after the models have loaded."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise SettingError(f"Cannot listen on {host} port {port}: {cause}.") from None


def _may_share_models(settings: Settings) -> bool:
    """Whether the models can load once, here, so that forked workers share their memory.

    ONNX Runtime's threads and CUDA do not survive a fork. Only Linux forks a Python process safely.
    """
    if sys.platform != "linux" or settings.threads > 1:
        return False
    if settings.device != "auto":
        return settings.device == "cpu"
    # A child looks, or this process would hold some of the GPU's memory for nothing.
    probe = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(cuda_works()))
    probe.start()
    probe.join()
    return probe.exitcode == 0


def _open_worker(settings: Settings, shared_app: FastAPI | None) -> FastAPI:
    log_as_json()
    while_serving = signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A worker that outlived a killed supervisor would keep the port from the next one.
    when_parent_ends(lambda: signal.raise_signal(signal.SIGTERM))
    try:
        return _ready_to_serve(shared_app or _open_app(settings))
    except LafzError as error:
        print(f"lafz: {error}", file=sys.stderr)
        raise SystemExit(STARTUP_FAILURE) from None
    finally:
        signal.signal(signal.SIGTERM, while_serving)


def _open_app(settings: Settings) -> FastAPI:
    use_one_heap()
    app = create_app(Engine(settings))
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*_GARBAGE_THRESHOLDS)
    gc.collect()
    gc.freeze()  # or each full collection would walk the lexicons, with every request waiting
    release_freed_memory()
    return app


def _ready_to_serve(app: FastAPI) -> FastAPI:
    """Start what a fork does not copy."""
    metrics.open_own_files()
    keep_releasing_freed_memory()
    return app
