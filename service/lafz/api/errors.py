"""The one place where errors become statuses. No answer repeats what the caller sent."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from lafz.api.schemas import Error
from lafz.errors import NotFoundError, RequestError, TooLargeError, describe_faults

_STATUSES: dict[type[RequestError], HTTPStatus] = {
    NotFoundError: HTTPStatus.NOT_FOUND,
    TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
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


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(RequestError)
    async def refused(_: Request, error: RequestError) -> Response:
        status = _STATUSES.get(type(error), HTTPStatus.UNPROCESSABLE_ENTITY)
        return _answer(status, error.code, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = [{**fault, "loc": fault["loc"][1:]} for fault in error.errors()]
        if any(fault["type"] == "json_invalid" or not fault["loc"] for fault in faults):
            return _answer(HTTPStatus.BAD_REQUEST, *_MALFORMED)
        unknown = any(fault["type"] == "extra_forbidden" for fault in faults)
        code = "unknown_field" if unknown else "invalid_value"
        return _answer(HTTPStatus.UNPROCESSABLE_ENTITY, code, f"{describe_faults(faults)}.")

    @app.exception_handler(HTTPException)
    async def from_framework(_: Request, error: HTTPException) -> Response:
        default = getattr(error, "code", "http_error"), error.detail
        code, detail = _FRAMEWORK_ERRORS.get(error.status_code, default)
        return _answer(error.status_code, code, detail, error.headers)


def _answer(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    body = Error(status=status, code=code, detail=detail).model_dump_json()
    return Response(body, status, headers, "application/json")
