"""Refuse a body past its limit while it streams in.

Starlette's own middleware for this answers in plain text, not in the API's form for errors.
"""

from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class BodyTooLargeError(HTTPException):
    """FastAPI turns any other kind of error that is raised while it reads a body into a 400."""

    code = "body_too_large"

    def __init__(self, limit: int) -> None:
        super().__init__(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"The body is over {limit:,} bytes. Send less at a time, or raise LAFZ_MAX_BODY_BYTES.",
        )


class BodyLimit:
    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app, self._limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if int(Headers(scope=scope).get("content-length", 0)) > self._limit:
                raise BodyTooLargeError(self._limit)
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._limit:
                raise BodyTooLargeError(self._limit)
            return message

        await self._app(scope, receive_within_limit if scope["type"] == "http" else receive, send)
