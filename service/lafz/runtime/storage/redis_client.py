"""Connect to Redis, say why that fails, and never wait long for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from lafz.errors import SettingError

Result = TypeVar("Result")

_CONNECT_SECONDS = 2


def open_client(url: str, timeout: float) -> redis.Redis:
    """Make a client.

    The URL may lengthen a timeout, but may not turn on decoding: entries are bytes.
    """
    scheme, _, rest = url.lower().partition("://")
    hosts = rest.rpartition("@")[2].partition("/")[0].partition("?")[0]
    if "sentinel" in scheme or "cluster" in scheme or "," in hosts:
        raise _not_one_server("Redis Sentinel or Redis Cluster")
    defaults = {"socket_timeout": timeout, "socket_connect_timeout": _CONNECT_SECONDS}
    try:
        options = defaults | parse_url(url) | {"decode_responses": False}  # type: ignore[no-untyped-call]
        options["socket_timeout"] = max(timeout, options["socket_timeout"])
        # The default retries turn a hung server into seconds.
        pool = redis.ConnectionPool(**options, retry=Retry(NoBackoff(), 0))
        pool.make_connection()
    except (ValueError, TypeError, redis.RedisError):
        raise bad_url() from None
    return redis.Redis.from_pool(pool)


def check_is_one_server(client: redis.Redis) -> None:
    """Refuse a Sentinel, which holds no keys, and a node that holds only some of a cluster's."""
    with suppress(redis.ResponseError):  # a hosted Redis may forbid these commands
        mode = client.info("server").get("redis_mode")
        if mode == "sentinel":
            raise _not_one_server("a Redis Sentinel")
        if mode == "cluster":
            cluster = client.cluster("INFO")
            # A hosted Redis is often a cluster of one shard, which works like one server.
            if int(cluster["cluster_size"]) != 1 or not int(cluster["cluster_slots_assigned"]):
                raise _not_one_server("a node of a Redis Cluster")


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Run `work` in a thread that nothing waits for at exit.

    A socket's timeout covers neither a name lookup nor a reply that trickles in, so a caller that
    must not be held up waits for this future instead.
    """
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def cause_of(error: Exception) -> str:
    """Describe a failure for the log. A server may repeat a command's arguments, a password too."""
    return f"{type(error).__name__}: {str(error).partition('with args')[0].strip(' .,')}"


def bad_url() -> SettingError:
    """Build the error for a bad URL. It does not repeat the URL, which may hold a password."""
    return SettingError(
        "LAFZ_REDIS_URL must look like redis://host:6379/0, with only options that redis-py takes."
    )


def _not_one_server(what: str) -> SettingError:
    return SettingError(
        f"LAFZ_REDIS_URL names {what}, which Lafz does not support. "
        "Give the address of one Redis server, such as redis://host:6379/0."
    )
