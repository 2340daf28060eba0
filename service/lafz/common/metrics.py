"""What a worker counts. No label takes its value from a caller."""

import os
from contextlib import suppress
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

from lafz.common.metrics_folder import SHARED_FOLDER, restore_folder

_OWN = CollectorRegistry()

REQUESTS = Counter("lafz_requests", "Requests answered.", ["route", "status"], registry=_OWN)
KEY_REQUESTS = Counter(
    "lafz_key_requests", "Requests, by the name of their API key.", ["key", "status"], registry=_OWN
)
LATENCY = Histogram(
    "lafz_request_seconds",
    "From a request's headers to its answer.",
    ["route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
    registry=_OWN,
)
BATCH_SIZE = Histogram(
    "lafz_batch_size",
    "Requests that ran together.",
    ["lane"],
    buckets=(1, 2, 4, 8, 16, 32, 64),
    registry=_OWN,
)
QUEUE_DEPTH = Gauge(
    "lafz_queue_depth",
    "Requests that wait to run.",
    ["lane"],
    multiprocess_mode="livesum",
    registry=_OWN,
)
DROPPED = Counter("lafz_dropped", "Requests whose caller left first.", ["lane"], registry=_OWN)
_CNNVECS = Counter(
    "lafz_cnnvec_lookups", "Words whose CNNvec was at hand, or not.", ["result"], registry=_OWN
)
REDIS_READS = Counter(
    "lafz_redis_reads", "Models whose CNNvecs came from Redis, or not.", ["result"], registry=_OWN
)


_HITS, _MISSES = _CNNVECS.labels("hit"), _CNNVECS.labels("miss")


def count_cnnvec_lookups(hits: int, misses: int) -> None:
    _HITS.inc(hits)
    if misses:
        _MISSES.inc(misses)


def exposition() -> bytes:
    """Return the metrics in Prometheus's text format, summed over all workers."""
    if not (folder := os.environ.get(SHARED_FOLDER)):
        return generate_latest(_OWN)
    registry = CollectorRegistry()
    restore_folder(Path(folder))
    # The files may be deleted while they are read. The supervisor then starts new workers.
    with suppress(FileNotFoundError, ValueError):
        multiprocess.MultiProcessCollector(registry, folder)
        return generate_latest(registry)
    return b""


def forget_worker(pid: int | None, folder: Path) -> None:
    """Drop a dead worker's queue depth from the metrics. Its counters stay in the totals."""
    with suppress(FileNotFoundError):
        multiprocess.mark_process_dead(pid, str(folder))


def open_own_files() -> None:
    """Make a forked worker's files now. prometheus_client would wait for the first count."""
    _HITS.inc(0)
