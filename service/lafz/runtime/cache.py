"""Share the top words' CNNvecs between replicas through Redis. Any failure is only a miss."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import numpy as np
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from lafz.arrays import Floats
from lafz.errors import SettingError
from lafz.metrics import REDIS_READS

CacheState = Literal["off", "connected", "unreachable"]

_TIMEOUT_SECONDS = 0.5
_KEEP_SECONDS = 30 * 24 * 3600  # so that a retired model's entry goes away
_CHECK_SECONDS = 5
_STORED_FLOAT = np.dtype("<f4")
_SEAL_BYTES = hashlib.sha256().digest_size
_ROUNDING = 1e-3  # between one processor's sums and another's

logger = logging.getLogger(__name__)


class CnnvecCache:
    def __init__(self, url: str | None = None) -> None:
        self._redis = _client(url) if url else None
        self._held: dict[str, Floats] = {}

    def state(self) -> CacheState:
        if self._redis is None:
            return "off"
        try:
            self._redis.ping()
        except redis.RedisError:
            return "unreachable"
        return "connected"

    def read(self, digest: str, words: int, sample: Floats, stride: int) -> Floats | None:
        """`sample` is every `stride`th vector, freshly computed. The value must agree with it."""
        if self._redis is None:
            return None
        size, cnnvecs = words * sample.shape[1] * _STORED_FLOAT.itemsize, None
        try:
            # One byte more than is right, so that a value of any length costs no more to refuse.
            value = self._redis.getrange(_key(digest), 0, _SEAL_BYTES + size)
        except redis.RedisError as error:
            logger.warning("Cannot read CNNvecs from Redis (%s).", type(error).__name__)
            value = None
        if isinstance(value, bytes) and value:
            seal, payload = value[:_SEAL_BYTES], value[_SEAL_BYTES:]
            if len(payload) == size and seal == _seal(digest, payload):
                stored = np.frombuffer(payload, _STORED_FLOAT).reshape(words, -1)
                agrees = np.allclose(stored[::stride], sample, _ROUNDING, _ROUNDING)
                if agrees and np.isfinite(stored).all():
                    cnnvecs = self._held[digest] = stored
            if cnnvecs is None:
                logger.warning("The CNNvecs under %s in Redis are damaged.", _key(digest))
        REDIS_READS.labels("miss" if cnnvecs is None else "hit").inc()
        return cnnvecs

    def write(self, digest: str, cnnvecs: Floats) -> None:
        if self._redis is None:
            return
        self._held[digest] = cnnvecs
        try:
            _store(self._redis, digest, cnnvecs)
        except redis.RedisError as error:
            logger.warning("Cannot write CNNvecs to Redis (%s).", type(error).__name__)

    @contextmanager
    def kept_filled(self) -> Iterator[None]:
        """Meanwhile a thread writes again what Redis has lost, and keeps the rest from expiring."""
        stop = threading.Event()
        if self._redis is not None:
            threading.Thread(target=self._refill, args=(self._redis, stop), daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refill(self, client: redis.Redis, stop: threading.Event) -> None:
        while not stop.wait(_CHECK_SECONDS):
            for digest, cnnvecs in self._held.items():
                with suppress(redis.RedisError):
                    if not client.expire(_key(digest), _KEEP_SECONDS):
                        _store(client, digest, cnnvecs)


def _store(client: redis.Redis, digest: str, cnnvecs: Floats) -> None:
    payload = cnnvecs.astype(_STORED_FLOAT, copy=False).tobytes()
    client.set(_key(digest), _seal(digest, payload) + payload, ex=_KEEP_SECONDS)


def _client(url: str) -> redis.Redis:
    try:
        return redis.Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),  # the default retries turn a hung server into seconds
        )
    except ValueError:
        # Neither the URL nor the cause is repeated: either may hold a password.
        raise SettingError("LAFZ_REDIS_URL must look like redis://host:6379/0.") from None


def _key(digest: str) -> str:
    return f"lafz:cnnvecs:{digest}"


def _seal(digest: str, payload: bytes) -> bytes:
    """Covers the model's digest too, so that another model's value is not taken for this one's."""
    seal = hashlib.sha256(digest.encode())
    seal.update(payload)
    return seal.digest()
