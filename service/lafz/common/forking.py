"""A fork copies one thread alone, so it waits here until no other is in the middle of a step."""

import os
import threading


class _Gate:
    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._close, after_in_parent=self._open, after_in_child=self._reset
            )

    def __enter__(self) -> None:
        with self._entrance, self._lock:
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._entrance.locked():
                self._changed.notify_all()

    def _close(self) -> None:
        self._entrance.acquire()
        with self._changed:
            self._changed.wait_for(lambda: not self._inside)

    def _open(self) -> None:
        self._entrance.release()

    def _reset(self) -> None:
        self._entrance, self._lock, self._inside = threading.Lock(), threading.Lock(), 0
        self._changed = threading.Condition(self._lock)


no_fork = _Gate()
