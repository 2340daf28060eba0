"""Return the memory that a worker has freed to the system. This does nothing without glibc."""

import ctypes
import platform
import threading
import time

_SECONDS_BETWEEN_RELEASES = 2


def keep_releasing_freed_memory() -> None:
    """Call `malloc_trim` now and then. By itself, glibc trims only the end of a heap."""

    def release(glibc: ctypes.CDLL) -> None:
        while True:
            glibc.malloc_trim(0)
            time.sleep(_SECONDS_BETWEEN_RELEASES)

    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=release, args=[ctypes.CDLL(None)], daemon=True).start()
