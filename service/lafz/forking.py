"""A fork copies one thread alone, so it waits here until no other is in the middle of a step."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Gate:
    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._close, after_in_parent=self._open, after_in_child=self._reset
            )

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._entrance, self._changed:
            self._inside += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    def _close(self) -> None:
        self._entrance.acquire()
        with self._changed:
            self._changed.wait_for(lambda: not self._inside)

    def _open(self) -> None:
        self._entrance.release()

    def _reset(self) -> None:
        self._entrance, self._changed, self._inside = threading.Lock(), threading.Condition(), 0


no_fork = _Gate()
