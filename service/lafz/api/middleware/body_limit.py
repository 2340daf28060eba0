"""Refuse a body that is too large or too slow, while it streams in.

Starlette's own middleware for this answers in plain text, not in the API's form for errors.
"""

import asyncio
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HAS_ARRIVED = "lafz.body_has_arrived"  # in the scope; most bodies come with their headers


class BodyTooLargeError(HTTPException):
    """FastAPI turns any other kind of error that is raised while it reads a body into a 400."""

    code = "body_too_large"

    def __init__(self, limit: int) -> None:
        super().__init__(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"The body is over {limit:,} bytes. Send less at a time, or raise LAFZ_MAX_BODY_BYTES.",
        )


class BodyTimeoutError(HTTPException):
    code = "body_timeout"

    def __init__(self, seconds: float) -> None:
        detail = f"The body did not arrive within {seconds} seconds."
        super().__init__(HTTPStatus.REQUEST_TIMEOUT, detail, {"Connection": "close"})


class BodyLimit:
    def __init__(self, app: ASGIApp, limit: int, seconds: float) -> None:
        self._app, self._limit, self._seconds = app, limit, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received, deadline = 0, asyncio.get_running_loop().time() + self._seconds
        has_more = True

        async def receive_in_time() -> Message:
            if int(Headers(scope=scope).get("content-length", 0)) > self._limit:
                raise BodyTooLargeError(self._limit)
            try:
                async with asyncio.timeout_at(deadline):
                    return await receive()
            except TimeoutError:
                raise BodyTimeoutError(self._seconds) from None

        async def receive_within_limits() -> Message:
            nonlocal received, has_more
            if not has_more:
                return await receive()
            message = await (receive() if scope.get(HAS_ARRIVED) else receive_in_time())
            received, has_more = (
                received + len(message.get("body", b"")),
                message.get("more_body", False),
            )
            if received > self._limit:
                raise BodyTooLargeError(self._limit)
            return message

        await self._app(scope, receive_within_limits if scope["type"] == "http" else receive, send)
