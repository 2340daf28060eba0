"""Refuse a caller who lacks an API key, before any of the body is read."""

from http import HTTPStatus

from starlette.types import ASGIApp, Receive, Scope, Send

from lafz.api.callers import Keys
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


def _is_open(scope: Scope) -> bool:
    path = scope["path"]
    return path in _OPEN_PATHS or path.startswith(f"{DOCS_FILES}/") or is_languagetool(scope)


class RequireKey:
    """LanguageTool's clients put the key in the body, so its routes look for it themselves."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        may_pass = scope["type"] != "http" or _is_open(scope) or await self._keys.admit(scope)
        await (self._app if may_pass else error_response(_REFUSAL))(scope, receive, send)
