"""Give each request an id, count it and log it."""

import logging
import random
import re
import time
from asyncio import CancelledError
from functools import cache

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lafz.api.callers import KEY_NAME, address_of, caller
from lafz.api.errors import LANGUAGETOOL, is_languagetool, refusal
from lafz.api.logs import request_id
from lafz.common import metrics

ID_HEADER = "x-request-id"

# A proxy's UUID or hash. Any other value could be text, and is replaced.
_USABLE_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")

logger = logging.getLogger(__name__)


class Observer:
    def __init__(self, app: ASGIApp, access_log: bool) -> None:
        self._app, self._access_log = app, access_log
        # `labels` takes a lock and converts its arguments, which is too slow for each request.
        self._counter, self._histogram = (
            cache(metrics.REQUESTS.labels),
            cache(metrics.LATENCY.labels),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        given, status, started = Headers(scope=scope).get(ID_HEADER, ""), 0, time.perf_counter()
        own_id = given if _USABLE_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = int(message["status"])
                message["headers"] = [*message["headers"], (ID_HEADER.encode(), own_id.encode())]
            await send(message)

        earlier = request_id.set(own_id)
        caller.set(address_of(scope))
        try:
            await self._app(scope, receive, send_with_id)
        except (Exception, CancelledError) as error:  # uvicorn cancels what outlasts the grace
            response = refusal(scope, error)
            if not status:
                await response(scope, receive, send_with_id)
        finally:
            self._record(scope, status, time.perf_counter() - started)
            request_id.reset(earlier)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Record the route's pattern and not the URL, since a caller may put text into a URL.
        route = getattr(scope.get("route"), "path", "other")
        if route != "other" and is_languagetool(scope):
            # An included router's pattern lacks its prefix.
            route = next(p + route for p in LANGUAGETOOL if scope["path"].startswith(p))
        if key := scope.get(KEY_NAME):
            metrics.KEY_REQUESTS.labels(key, status).inc()
        self._counter(route, status).inc()
        self._histogram(route).observe(seconds)
        if self._access_log and not route.startswith("/health/"):
            fields = {"route": route, "status": status, "milliseconds": round(1000 * seconds, 1)}
            logger.info("request", extra={"fields": fields | ({"key": key} if key else {})})
