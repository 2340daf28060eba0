"""The one place where errors become statuses. No answer repeats what the caller sent."""

import logging
from asyncio import CancelledError
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse
from starlette.types import Scope

from lafz.api.schemas import Error
from lafz.errors import (
    NotFoundError,
    OverloadedError,
    RateLimitError,
    RequestError,
    TooLargeError,
    invalid_request,
)

LANGUAGETOOL = ("/v2", "/editor/v2")  # the addresses of that protocol

_CALLER_LEFT = 499  # nginx's status for it; only the log and the metrics see it
_STATUSES: dict[type[RequestError], HTTPStatus] = {
    NotFoundError: HTTPStatus.NOT_FOUND,
    TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    OverloadedError: HTTPStatus.TOO_MANY_REQUESTS,
    RateLimitError: HTTPStatus.TOO_MANY_REQUESTS,
}
_MALFORMED = (
    "malformed_body",
    "The body must be one JSON object in UTF-8, sent with Content-Type: application/json.",
)
_FRAMEWORK_ERRORS: dict[int, tuple[str, str]] = {
    HTTPStatus.BAD_REQUEST: _MALFORMED,
    HTTPStatus.NOT_FOUND: ("unknown_route", "No such route. GET /docs lists them."),
    HTTPStatus.METHOD_NOT_ALLOWED: ("wrong_method", "The Allow header has this route's methods."),
}
_IN_LANGUAGETOOL: dict[int, int] = {
    HTTPStatus.UNPROCESSABLE_ENTITY: HTTPStatus.BAD_REQUEST,
    HTTPStatus.TOO_MANY_REQUESTS: HTTPStatus.SERVICE_UNAVAILABLE,
}
_HEADERS: dict[int, dict[str, str]] = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "1"},
}

logger = logging.getLogger(__name__)


def answer_errors(app: FastAPI) -> None:
    async def refuse(http: Request, error: Exception) -> Response:
        return refusal(http.scope, error)

    for kind in (RequestError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, refuse)


def is_languagetool(scope: Scope) -> bool:
    return any(scope["path"].startswith(f"{prefix}/") for prefix in LANGUAGETOOL)


def refusal(scope: Scope, cause: BaseException) -> Response:
    """Turn an error into a response, in the protocol that the caller uses."""
    error, headers = as_error(cause), getattr(cause, "headers", None)
    if not is_languagetool(scope):
        return error_response(error, headers)
    is_rate_limit = isinstance(cause, RateLimitError)  # which is a 429 in LanguageTool too
    status = error.status if is_rate_limit else _IN_LANGUAGETOOL.get(error.status, error.status)
    return PlainTextResponse(
        f"Error: {error.detail}", status, headers or _HEADERS.get(error.status)
    )


def as_error(error: BaseException) -> Error:
    """Turn an exception into the API's error. One that was not raised on purpose is also logged."""
    match error:
        case RequestError():
            status = _STATUSES.get(type(error), HTTPStatus.UNPROCESSABLE_ENTITY)
            return _error(status, error.code, str(error))
        case RequestValidationError():
            faults = [{**fault, "loc": fault["loc"][1:]} for fault in error.errors()]
            if any(fault["type"] == "json_invalid" or not fault["loc"] for fault in faults):
                return _error(HTTPStatus.BAD_REQUEST, *_MALFORMED)
            return as_error(invalid_request(faults))
        case ValidationError():
            return as_error(invalid_request(error.errors(include_url=False, include_input=False)))
        case HTTPException():
            default = getattr(error, "code", "http_error"), error.detail
            return _error(error.status_code, *_FRAMEWORK_ERRORS.get(error.status_code, default))
        case CancelledError():
            detail = "The server stopped before the answer was done. Send the request again."
            return _error(HTTPStatus.SERVICE_UNAVAILABLE, "shutting_down", detail)
        case ClientDisconnect():
            return _error(_CALLER_LEFT, "caller_left", "The connection closed before the answer.")
    logger.error("A request failed.", exc_info=error)
    detail = "Lafz failed. Its log has the cause, under this answer's X-Request-ID."
    return _error(HTTPStatus.INTERNAL_SERVER_ERROR, "internal_error", detail)


def error_response(error: Error, headers: Mapping[str, str] | None = None) -> Response:
    headers = headers or _HEADERS.get(error.status)
    return Response(error.model_dump_json(), error.status, headers, "application/json")


def _error(status: int, code: str, detail: str) -> Error:
    return Error(status=status, code=code, detail=detail)
