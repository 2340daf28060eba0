"""Share the top words' CNNvecs between replicas through Redis. Any failure is only a miss."""

import hashlib
import logging
from typing import Literal

import numpy as np
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from lafz.errors import SettingError
from lafz.runtime.graphs import Floats

CacheState = Literal["off", "connected", "unreachable"]

_TIMEOUT_SECONDS = 0.5
_KEEP_SECONDS = 30 * 24 * 3600  # so that a retired model's entry goes away
_STORED_FLOAT = np.dtype("<f4")
_SEAL_BYTES = hashlib.sha256().digest_size

logger = logging.getLogger(__name__)


class CnnvecCache:
    def __init__(self, url: str | None = None) -> None:
        self._redis = _client(url) if url else None

    def state(self) -> CacheState:
        if self._redis is None:
            return "off"
        try:
            self._redis.ping()
        except redis.RedisError:
            return "unreachable"
        return "connected"

    def read(self, digest: str, words: int) -> Floats | None:
        if self._redis is None:
            return None
        try:
            value = self._redis.getex(_key(digest), ex=_KEEP_SECONDS)
        except redis.RedisError as error:
            logger.warning("Cannot read CNNvecs from Redis (%s).", type(error).__name__)
            return None
        if not isinstance(value, bytes):
            return None
        seal, payload = value[:_SEAL_BYTES], value[_SEAL_BYTES:]
        if seal != _seal(digest, payload):
            logger.warning("The CNNvecs under %s in Redis are damaged.", _key(digest))
            return None
        return np.frombuffer(payload, _STORED_FLOAT).reshape(words, -1)

    def write(self, digest: str, cnnvecs: Floats) -> None:
        if self._redis is None:
            return
        payload = cnnvecs.astype(_STORED_FLOAT).tobytes()
        try:
            self._redis.set(_key(digest), _seal(digest, payload) + payload, ex=_KEEP_SECONDS)
        except redis.RedisError as error:
            logger.warning("Cannot write CNNvecs to Redis (%s).", type(error).__name__)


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
