"""What signals do. As a container's first process, a program ignores one that has no handler."""

import os
import signal
import sys
from collections.abc import Callable
from types import FrameType

KILLED_BY = 128  # a shell adds the number of the signal to this


def _handle(names: str, handler: Callable[[int, FrameType | None], object] | int) -> None:
    """Set a handler, except for a signal that the system lacks or that `nohup` has turned off."""
    for number in filter(None, (getattr(signal, name, None) for name in names.split())):
        if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def exit_on_signals() -> None:
    """End at once and with no traceback. This suits a program that has nothing to clean up yet."""
    _handle("SIGINT SIGTERM SIGHUP", lambda number, _: os._exit(KILLED_BY + number))


def unwind_on_signals() -> None:
    """Turn signals into exceptions, so that a command removes its unfinished files."""
    _handle("SIGINT", signal.default_int_handler)
    _handle("SIGTERM SIGHUP", lambda number, _: sys.exit(KILLED_BY + number))


def end_at_once_on_signals() -> None:
    """Make SIGTERM and SIGHUP end the process at once, with no wait for other threads."""

    def end(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(KILLED_BY + number)

    _handle("SIGTERM SIGHUP", end)
