"""Count each key's calls in Redis, or in this worker alone while Redis does not answer."""

import asyncio
import logging
import math
import time
from functools import cache

from limits import RateLimitItem, parse
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter

from lafz.errors import RateLimitError

_REDIS_SECONDS = 0.1  # the longest that a request waits for Redis
_RETRY_SECONDS = 5  # after a failure, Redis is not asked for this long

_parsed = cache(parse)

logger = logging.getLogger(__name__)


class RateLimits:
    def __init__(self, redis_url: str | None = None) -> None:
        self._local = FixedWindowRateLimiter(MemoryStorage())
        self._shared = FixedWindowRateLimiter(_redis_storage(redis_url)) if redis_url else None
        self._retry_at, self._is_down = 0.0, False

    async def count(self, name: str, rate_limit: str) -> None:
        """Count one call, and raise if it is past the limit."""
        limit = _parsed(rate_limit)
        # The worker always counts too, so that a failure of Redis does not begin a new window.
        wait = await _seconds_to_wait(self._local, limit, name)
        if self._shared and time.monotonic() >= self._retry_at:
            if self._is_down:  # only this request tries it again
                self._retry_at = time.monotonic() + _RETRY_SECONDS
            try:
                async with asyncio.timeout(_REDIS_SECONDS):
                    wait = await _seconds_to_wait(self._shared, limit, name)
                self._retry_at, self._is_down = 0, False
            except Exception as error:  # no failure of Redis may fail a request
                if not self._is_down:
                    logger.warning(
                        "Rate limits are counted without Redis (%s).", type(error).__name__
                    )
                self._retry_at, self._is_down = time.monotonic() + _RETRY_SECONDS, True
        if wait:
            raise RateLimitError(rate_limit, wait)


async def _seconds_to_wait(limiter: FixedWindowRateLimiter, limit: RateLimitItem, name: str) -> int:
    if await limiter.hit(limit, name):
        return 0
    window = await limiter.get_window_stats(limit, name)
    return max(1, math.ceil(window.reset_time - time.time()))


def _redis_storage(url: str) -> RedisStorage:
    from redis.asyncio import ConnectionPool

    # The pool reads the URL, so it means the same as it does for the cache.
    pool = ConnectionPool.from_url(url)
    return RedisStorage(
        "async+redis://",
        implementation="redispy",
        key_prefix="lafz:limits",
        connection_pool=pool,  # type: ignore[arg-type]
    )
