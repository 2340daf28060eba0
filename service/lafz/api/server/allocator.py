"""Keep glibc from holding memory that a worker has freed. Elsewhere this does nothing."""

import ctypes
import platform
import threading
import time
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from malloc.h
_LARGE_BLOCK = 2**22
_SECONDS_BETWEEN_RELEASES = 2


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_heap() -> None:
    """Make all threads share one heap, since a thread's own heap hardly shrinks.

    This is kept for memory: a worker that builds the indexes holds over 20% less with it.
    """
    if glibc := _glibc():
        glibc.mallopt(_ARENA_MAX, 1)
        glibc.mallopt(_MMAP_THRESHOLD, _LARGE_BLOCK)
        glibc.mallopt(_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)


def release_freed_memory() -> None:
    """Return freed memory to the system. glibc alone trims only the heap's end."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def keep_releasing_freed_memory() -> None:
    def release() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_RELEASES)
            release_freed_memory()

    threading.Thread(target=release, daemon=True).start()
