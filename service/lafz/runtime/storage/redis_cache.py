"""Share the top words' CNNvecs between replicas through Redis. Any failure is only a miss."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from lafz.common.arrays import Floats
from lafz.common.metrics import REDIS_READS
from lafz.errors import SettingError
from lafz.runtime.storage.cnnvec_cache import CacheState, CnnvecCache

_TIMEOUT_SECONDS = 0.5
_WRITE_SECONDS = 300
_KEEP_SECONDS = 30 * 24 * 3600  # so that a retired model's entry goes away
_CHECK_SECONDS = 5
_STORED_FLOAT = np.dtype("<f4")
_SEAL_BYTES = hashlib.sha256().digest_size
_ROUNDING = 1e-3  # how far two processors' results may differ

logger = logging.getLogger(__name__)


class RedisCache(CnnvecCache):
    def __init__(self, url: str) -> None:
        self._redis = _client(url, _TIMEOUT_SECONDS)
        # A timeout covers all of a write, so an entry needs a longer one than a command.
        self._writer = _client(url, _WRITE_SECONDS)
        self._held: dict[str, Floats] = {}
        self._unstored: set[str] = set()
        try:
            self.state()
        except Exception:  # an option is first used on connecting, and may then raise anything
            raise _bad_url() from None

    def state(self) -> CacheState:
        try:
            self._redis.ping()
        except redis.RedisError:
            return "unreachable"
        return "connected"

    def read(self, digest: str, words: int, sample: Floats, stride: int) -> Floats | None:
        """Read a model's vectors.

        They must agree with `sample`, which is every `stride`th vector computed anew.
        """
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
                    cnnvecs = stored
            if cnnvecs is None:
                logger.warning("The CNNvecs under %s in Redis are damaged.", _key(digest))
        REDIS_READS.labels("miss" if cnnvecs is None else "hit").inc()
        return cnnvecs

    def keep(self, digest: str, cnnvecs: Floats, is_stored: bool = False) -> None:
        self._held[digest] = cnnvecs
        if not is_stored:
            self._store(digest)

    @property
    def is_filled(self) -> bool:
        """False while the last try to store some model's entry has failed."""
        return not self._unstored

    @contextmanager
    def kept_filled(self) -> Iterator[None]:
        """While this is open, a thread restores entries that Redis has lost, and keeps the rest
        from expiring.
        """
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
                    if digest in self._unstored or not self._redis.expire(
                        _key(digest), _KEEP_SECONDS
                    ):
                        self._store(digest)

    def _store(self, digest: str) -> None:
        try:
            self._redis.ping()  # a hung server shows here, before the long timeout
            payload = self._held[digest].astype(_STORED_FLOAT, copy=False).tobytes()
            self._writer.set(_key(digest), _seal(digest, payload) + payload, ex=_KEEP_SECONDS)
            self._unstored.discard(digest)
        except redis.RedisError as error:
            if digest not in self._unstored:
                logger.warning("Cannot write CNNvecs to Redis (%s).", type(error).__name__)
            self._unstored.add(digest)


def _client(url: str, timeout: float) -> redis.Redis:
    """Make a client.

    The URL may lengthen a timeout, but may not turn on decoding: entries are bytes.
    """
    defaults = {"socket_timeout": timeout, "socket_connect_timeout": _TIMEOUT_SECONDS}
    try:
        options = defaults | parse_url(url) | {"decode_responses": False}  # type: ignore[no-untyped-call]
        options["socket_timeout"] = max(timeout, options["socket_timeout"])
        # The default retries turn a hung server into seconds.
        pool = redis.ConnectionPool(**options, retry=Retry(NoBackoff(), 0))
        pool.make_connection()
    except (ValueError, TypeError, redis.RedisError):
        raise _bad_url() from None
    return redis.Redis.from_pool(pool)


def _bad_url() -> SettingError:
    """Build the error for a bad URL.

    It repeats neither the URL nor the cause, which may hold a password.
    """
    return SettingError(
        "LAFZ_REDIS_URL must look like redis://host:6379/0, with only options that redis-py takes."
    )


def _key(digest: str) -> str:
    return f"lafz:cnnvecs:{digest}"


def _seal(digest: str, payload: bytes) -> bytes:
    """Return the checksum.

    It covers the model's digest too, so that another model's value fails it.
    """
    seal = hashlib.sha256(digest.encode())
    seal.update(payload)
    return seal.digest()
