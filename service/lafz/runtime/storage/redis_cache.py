"""Share the top words' CNNvecs between replicas through Redis. Any failure is only a miss."""

import hashlib
import logging
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np
import redis

from lafz.common.metrics import REDIS_READS
from lafz.errors import SettingError
from lafz.runtime.storage.cnnvec_cache import CacheState, CnnvecCache
from lafz.runtime.storage.redis_client import (
    Result,
    bad_url,
    cause_of,
    check_is_one_server,
    in_background,
    open_client,
)
from lafz.runtime.words.int8_rows import Int8Rows

_START_SECONDS = 1  # how long a start waits for one step
_PING_SECONDS = 0.25  # how long a health check waits
_TIMEOUT_SECONDS = 2
_WRITE_SECONDS = 300
_KEEP_SECONDS = 30 * 24 * 3600  # so that a retired model's entry goes away
_CHECK_SECONDS = 5
_STORED_FLOAT = np.dtype("<f4")
_SEAL_BYTES = hashlib.sha256().digest_size

logger = logging.getLogger(__name__)


class RedisCache(CnnvecCache):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._redis = open_client(url, _TIMEOUT_SECONDS)
        # A timeout covers all of a write, so an entry needs a longer one than a command.
        self._writer = open_client(url, _WRITE_SECONDS)
        self._held: dict[str, Int8Rows] = {}
        self._unstored: set[str] = set()
        self._writes: dict[str, Future[None]] = {}
        self._is_slow, self._is_checked, self._last_cause = False, False, ""
        self._ping, self._process = in_background(self._connect), os.getpid()
        try:
            self._wait_for(self._ping)
        except SettingError:
            raise
        except Exception:  # an option is first used on connecting, and may then raise anything
            raise bad_url() from None

    def state(self) -> CacheState:
        if self._ping.done():
            self._ping = in_background(self._connect)
        try:
            self._ping.result(_PING_SECONDS)
        except Exception as error:
            if isinstance(error, redis.RedisError | SettingError):
                self._log("Cannot reach Redis", error)
            return "unreachable"
        return "connected"

    def _connect(self) -> None:
        self._redis.ping()
        if not self._is_checked:
            check_is_one_server(self._redis)
            self._is_checked = True

    def _wait_for(self, work: Future[Result]) -> Result | None:
        """Wait a moment for Redis at the start. Once it has been too slow, wait no more."""
        try:
            return work.result(0 if self._is_slow else _START_SECONDS)
        except TimeoutError:
            if not self._is_slow:
                logger.warning("Redis is slow to answer, so the start goes on without it.")
            self._is_slow = True
        except redis.RedisError as error:
            self._log("Cannot read from Redis", error)
        return None

    def _log(self, what: str, error: Exception) -> None:
        if (cause := cause_of(error)) != self._last_cause:
            logger.warning("%s (%s).", what, cause)
        self._last_cause = cause

    def read(
        self, digest: str, words: int, sample: Callable[[], Int8Rows], stride: int
    ) -> Int8Rows | None:
        """Read a model's vectors. Every `stride`th must agree with what `sample` computes."""
        expected, cnnvecs = sample(), None
        size = words * len(_payload(expected)) // expected.size
        # One byte more than is right, so that a value of any length costs no more to refuse.
        read = partial(self._redis.getrange, _key(digest), 0, _SEAL_BYTES + size)
        value = None if self._is_slow else self._wait_for(in_background(read))
        if isinstance(value, bytes) and value:
            seal, payload = value[:_SEAL_BYTES], value[_SEAL_BYTES:]
            if len(payload) == size and seal == _seal(digest, payload):
                scales = np.frombuffer(payload, _STORED_FLOAT, words)
                numbers = np.frombuffer(payload, np.int8, offset=scales.nbytes)
                steps, *remainders = numbers.reshape(-1, words, expected.width)
                stored = Int8Rows(steps, scales, *remainders)
                if np.isfinite(scales).all() and _agrees(stored, stride, expected):
                    cnnvecs = stored
            if cnnvecs is None:
                cause = "are damaged, or from another release"
                logger.warning("The CNNvecs under %s in Redis %s.", _key(digest), cause)
        REDIS_READS.labels("miss" if cnnvecs is None else "hit").inc()
        return cnnvecs

    def keep(self, digest: str, cnnvecs: Int8Rows, is_stored: bool = False) -> None:
        self._held[digest] = cnnvecs
        if not is_stored:
            self._wait_for(self._begin_write(digest))

    @property
    def is_filled(self) -> bool:
        """False until every model's entry is stored."""
        return not self._unstored

    @contextmanager
    def kept_filled(self) -> Iterator[None]:
        """While this is open, a thread restores entries that Redis has lost, and keeps the rest
        from expiring.
        """
        if os.getpid() != self._process:  # a fork, in which the parent's unfinished work never ends
            self._writes, self._ping = {}, in_background(self._connect)
        stop = threading.Event()
        threading.Thread(target=self._refill, args=(stop,), daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refill(self, stop: threading.Event) -> None:
        while not stop.wait(_CHECK_SECONDS):
            for digest in list(self._held):
                with suppress(redis.RedisError):
                    is_lost = not self._redis.expire(_key(digest), _KEEP_SECONDS)
                    if is_lost or digest in self._unstored:
                        self._begin_write(digest)

    def _begin_write(self, digest: str) -> Future[None]:
        """Store an entry in the background, unless that is already under way."""
        if digest not in self._writes or self._writes[digest].done():
            self._unstored.add(digest)
            self._writes[digest] = in_background(partial(self._store, digest))
        return self._writes[digest]

    def _store(self, digest: str) -> None:
        try:
            self._redis.ping()  # a hung server shows here, before the long timeout
            payload = _payload(self._held[digest])
            self._writer.set(_key(digest), _seal(digest, payload) + payload, ex=_KEEP_SECONDS)
            self._unstored.discard(digest)
        except redis.RedisError as error:
            self._log("Cannot write CNNvecs to Redis", error)


def _key(digest: str) -> str:
    return f"lafz:cnnvecs:{digest}"


def _payload(cnnvecs: Int8Rows) -> bytes:
    remainders = b"" if cnnvecs.remainders is None else cnnvecs.remainders.tobytes()
    return cnnvecs.scales.astype(_STORED_FLOAT).tobytes() + cnnvecs.steps.tobytes() + remainders


def _agrees(stored: Int8Rows, stride: int, sample: Int8Rows) -> bool:
    """Another processor may round a number to the next step, but no further."""
    rows = np.arange(sample.size, dtype=np.int32)
    gaps = np.abs(stored.take(rows * stride) - sample.take(rows)).max(1)
    return bool((gaps < 1.5 * sample.scales).all())


def _seal(digest: str, payload: bytes) -> bytes:
    """Return the checksum.

    It covers the model's digest too, so that another model's value fails it.
    """
    seal = hashlib.sha256(digest.encode())
    seal.update(payload)
    return seal.digest()
