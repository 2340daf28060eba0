"""Make batches in other processes, so that a GPU never waits for the error generator."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

BatchAt = Callable[[int], Any]

_MAX_WORKERS = 4
_STEPS_AHEAD = 16

_in_worker: dict[str, BatchAt] = {}


@contextmanager
def reading_ahead(batch_at: BatchAt) -> Iterator[BatchAt]:
    """`batch_at` is sent to each worker once, so it must be a function of the step alone."""
    workers = min(_MAX_WORKERS, os.cpu_count() or 1)
    # A fork of a process that holds JAX's threads can deadlock.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _adopt, (batch_at,)) as pool:
        coming: dict[int, Future[Any]] = {}

        def ready_batch(step: int) -> Any:
            for later in range(step, step + _STEPS_AHEAD):
                if later not in coming:
                    coming[later] = pool.submit(_make, later)
            return coming.pop(step).result()

        yield ready_batch


def _adopt(batch_at: BatchAt) -> None:
    _in_worker["batch_at"] = batch_at


def _make(step: int) -> Any:
    return _in_worker["batch_at"](step)
