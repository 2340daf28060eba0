"""Refuse a caller who lacks the API key, before any of the body is read."""

import hashlib
import hmac
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from lafz.api.errors import error_response
from lafz.api.schemas import Error

_OPEN_PATHS = frozenset({"/", "/docs", "/openapi.json", "/health/live", "/health/ready"})
_REFUSAL = Error(
    status=HTTPStatus.UNAUTHORIZED,
    code="key_needed",
    detail="Send this server's key in the header Authorization: Bearer <key>.",
)


class RequireKey:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._digest = app, _digest(key.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        may_pass = scope["type"] != "http" or scope["path"] in _OPEN_PATHS or self._has_key(scope)
        await (self._app if may_pass else error_response(_REFUSAL))(scope, receive, send)

    def _has_key(self, scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        matches = hmac.compare_digest(_digest(given.strip(" ").encode("latin-1")), self._digest)
        return matches and scheme.lower() == "bearer"


def _digest(key: bytes) -> bytes:
    """Digests are of one length, so the time to compare them does not show the key's."""
    return hashlib.sha256(key).digest()
