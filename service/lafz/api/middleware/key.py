"""Refuse a caller who lacks the API key, before any of the body is read."""

import hashlib
import hmac
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from lafz.api.errors import error_response, is_languagetool
from lafz.api.routes.playground import PLAYGROUND_PATHS
from lafz.api.schemas import Error

DOCS_FILES = "/docs/files"

_OPEN_PATHS = {*PLAYGROUND_PATHS, "/docs", "/openapi.json", "/health/live", "/health/ready"}
_REFUSAL = Error(
    status=HTTPStatus.UNAUTHORIZED,
    code="key_needed",
    detail="Send this server's key in the header Authorization: Bearer <key>.",
)


class Key:
    """An API key. Digests of equal length are compared, so timing reveals nothing of the key."""

    def __init__(self, key: str) -> None:
        self._digest = hashlib.sha256(key.encode()).digest()

    def matches(self, given: str, encoding: str = "utf-8") -> bool:
        digest = hashlib.sha256(given.strip(" ").encode(encoding)).digest()
        return hmac.compare_digest(digest, self._digest)

    def is_borne_by(self, scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        return self.matches(given, "latin-1") and scheme.lower() == "bearer"


def _is_open(scope: Scope) -> bool:
    path = scope["path"]
    return path in _OPEN_PATHS or path.startswith(f"{DOCS_FILES}/") or is_languagetool(scope)


class RequireKey:
    """LanguageTool's clients put the key in the body, so its routes look for it themselves."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, Key(key)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        may_pass = scope["type"] != "http" or _is_open(scope) or self._key.is_borne_by(scope)
        await (self._app if may_pass else error_response(_REFUSAL))(scope, receive, send)
