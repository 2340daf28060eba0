"""Keep several workers running on one port."""

import logging
import multiprocessing
import os
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

import uvicorn
from uvicorn import _subprocess
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess, Process

from lafz.common import metrics, metrics_folder

_MAX_PAUSE_SECONDS = 30  # between two tries to start a worker

logger = logging.getLogger(__name__)


def supervise(config: uvicorn.Config, forks: bool) -> None:
    """Run the workers. With `forks`, each begins as a copy of this process."""
    if forks:
        # uvicorn has no option for this.
        vars(_subprocess)["spawn"] = multiprocessing.get_context("fork")
        os.register_at_fork(after_in_child=_forget_signal_handlers)
    folder = Path(os.environ[metrics_folder.SHARED_FOLDER])
    supervisor = _Supervisor(config, [config.bind_socket()], folder)
    supervisor.run()
    if supervisor.has_failed:
        raise SystemExit(STARTUP_FAILURE)


def _forget_signal_handlers() -> None:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


class _Supervisor(Multiprocess):
    """Extends uvicorn's supervisor, for documented features that it has no hook for.

    A worker that cannot start does not stop the others, `/metrics` outlives the workers and their
    folder, and SIGTERM closes the port at once.
    """

    def __init__(self, config: uvicorn.Config, sockets: list[socket.socket], folder: Path) -> None:
        super().__init__(config, sockets)
        self._folder = folder
        self._pinged_at: dict[Process, float] = {}  # those whose reply has not come yet
        self._serving: set[Process] = set()
        self._known: set[Process] = set()
        self._has_served = self.has_failed = False
        self._pause, self._next_start = 0.0, 0.0

    def keep_subprocess_alive(self) -> None:
        metrics_folder.restore_folder(self._folder)
        dead = [worker for worker in self.processes if not self._is_alive(worker)]
        for worker in self._known.intersection(dead):
            self._bury(worker, is_last=len(dead) == len(self.processes))
        for worker in self._known.difference(self.processes):  # `restart_all` has retired it
            self._forget(worker)
        if self.should_exit.is_set() or time.monotonic() < self._next_start:
            return
        for worker in dead:
            replacement = Process(self.config, self.sockets)
            replacement.start()
            self.processes[self.processes.index(worker)] = replacement
        if not all(metrics_folder.has_files(worker.pid, self._folder) for worker in self._serving):
            # A worker cannot reopen its files. Each is replaced while the others serve.
            logger.warning("The metrics' files were deleted, so the workers start again.")
            self.restart_all()
            self._next_start = time.monotonic() + self._longer_pause()

    def init_processes(self) -> None:
        super().init_processes()
        self._known.update(self.processes)

    def terminate_all(self) -> None:
        for listener in self.sockets:  # or the port would take callers that no worker answers
            listener.close()
        super().terminate_all()

    def _is_alive(self, worker: Process) -> bool:
        """Ping a worker without waiting for it. uvicorn's own check waits even for a dead one."""
        if worker.parent_conn.closed:
            return False
        self._known.add(worker)
        with suppress(OSError, EOFError):
            if worker.parent_conn.poll():
                self._pinged_at.pop(worker, None)
                if worker.parent_conn.recv() and worker not in self._serving:
                    self._serving.add(worker)
                    self._has_served, self._pause = True, 0
            if worker not in self._pinged_at:
                self._pinged_at[worker] = time.monotonic()
                worker.parent_conn.send(b"ping")
            silence = time.monotonic() - self._pinged_at[worker]
            return worker.process.is_alive() and silence < self.config.timeout_worker_healthcheck
        return False

    def _bury(self, worker: Process, is_last: bool) -> None:
        worker.kill()
        worker.join()
        logger.warning("Worker %s ended with status %s.", worker.pid, worker.exitcode)
        if worker not in self._serving:
            self._next_start = time.monotonic() + self._longer_pause()
        if worker.exitcode == STARTUP_FAILURE and (is_last or not self._has_served):
            self.has_failed = True
            self.should_exit.set()
        self._forget(worker)

    def _forget(self, worker: Process) -> None:
        self._known.discard(worker)
        self._serving.discard(worker)
        self._pinged_at.pop(worker, None)
        metrics.forget_worker(worker.pid, self._folder)

    def _longer_pause(self) -> float:
        self._pause = min(2 * self._pause or 1, _MAX_PAUSE_SECONDS)
        return self._pause
