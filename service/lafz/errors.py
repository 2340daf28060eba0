"""The errors that Lafz raises on purpose."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

MAX_FAULTS = 5
_LONGEST_FIELD_NAME = 80


class LafzError(Exception):
    """The base of Lafz's errors.

    A message names the cause and the remedy, and has no user's text.
    """


class BundleError(LafzError):
    """A model folder cannot be served."""


class DeviceError(LafzError):
    """The device that was asked for does not work."""


class SettingError(LafzError):
    """A setting has a value that cannot be used."""


class RequestError(LafzError):
    """A request cannot be answered. `code` is stable; the wording is not."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        """Let pickle carry the error out of a worker process."""
        return type(self), (self.code, str(self)), self.__dict__


class NotFoundError(RequestError):
    """No such model or task is loaded."""


class TooLargeError(RequestError):
    """The input is past a stated limit."""


class OverloadedError(RequestError):
    def __init__(self) -> None:
        super().__init__("overloaded", "The queue is full. Try again after Retry-After seconds.")


class RateLimitError(RequestError):
    def __init__(self, rate_limit: str, seconds: int) -> None:
        detail = f"This key's limit is {rate_limit}. Try again after Retry-After seconds."
        super().__init__("rate_limited", detail)
        self.headers = {"Retry-After": str(seconds)}


class FileError(LafzError):
    """A user's file cannot be used; the message names the file and the cause."""


def answer_too_large(limit: str) -> TooLargeError:
    remedy = "Send less at a time, or ask for a lower `top_k`."
    return TooLargeError("answer_too_large", f"The answer would have over {limit}. {remedy}")


def malformed_document(kind: str, cause: str) -> RequestError:
    remedy = "Mend it, or check it in the format `text`."
    return RequestError("malformed_document", f"The text is not {kind}: {cause}. {remedy}")


def listing(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names)) or "none"


def invalid_request(faults: Sequence[Mapping[str, Any]]) -> RequestError:
    unknown = any(fault["type"] == "extra_forbidden" for fault in faults)
    code = "unknown_field" if unknown else "invalid_value"
    return RequestError(code, f"{describe_faults(faults)}.")


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Put pydantic's errors on one line, by field name and without the values."""
    parts = []
    for fault in faults[:MAX_FAULTS]:
        field = ".".join(map(str, fault["loc"]))[:_LONGEST_FIELD_NAME]
        unknown = fault["type"] == "extra_forbidden"
        message = "unknown field" if unknown else fault["msg"].removeprefix("Value error, ")
        parts.append(f"{field}: {message}" if field else message)
    return "; ".join(parts)
