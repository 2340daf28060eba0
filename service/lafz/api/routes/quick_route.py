"""Take a well-formed body straight to its job.

This bypasses FastAPI's routing and validation, and is kept for speed: a worker answers at least
30% more predictions with it. FastAPI still handles every other body.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from pydantic import ValidationError
from starlette.requests import Request as Http
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lafz.jobs.request import Request

JSON = "application/json"

_JSON = JSON.encode()


class QuickRoute(NamedTuple):
    route: BaseRoute  # FastAPI's route for the same path, which names it in logs and metrics
    read: Callable[[bytes], Request]
    answer: Callable[[Request, Receive], Awaitable[bytes]]


class QuickRoutes:
    """Middleware that answers well-formed job requests itself.

    The `Observer` handles its errors.
    """

    def __init__(self, app: ASGIApp, routes: Mapping[str, QuickRoute]) -> None:
        self._app, self._routes = app, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        quick = self._routes.get(scope["path"]) if scope.get("method") == "POST" else None
        if not (quick and _is_json(scope)):
            await self._app(scope, receive, send)
            return
        scope["route"] = quick.route
        body = await Http(scope, receive).body()
        try:
            request = quick.read(body)
        except ValidationError:
            await self._app(scope, _replaying(body, receive), send)
            return
        answer = await quick.answer(request, receive)
        headers = [(b"content-length", b"%d" % len(answer)), (b"content-type", _JSON)]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": answer})


def _is_json(scope: Scope) -> bool:
    kinds = (value for name, value in scope["headers"] if name == b"content-type")
    return bool(next(kinds, _JSON).partition(b";")[0] == _JSON)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again
