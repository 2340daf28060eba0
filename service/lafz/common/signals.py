"""What SIGTERM does. As a container's first process, a program that sets no handler ignores it."""

import os
import signal
import sys

_KILLED = 128 + signal.SIGTERM


def unwind_on_sigterm() -> None:
    """Turn SIGTERM into an exception, so that a command removes its unfinished files."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_KILLED))


def end_at_once_on_sigterm() -> None:
    """Make SIGTERM end the process at once, with no wait for other threads."""

    def end(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        os._exit(_KILLED)

    signal.signal(signal.SIGTERM, end)
