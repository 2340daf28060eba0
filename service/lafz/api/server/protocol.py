"""Limits on what one connection may hold, and for how long."""

import asyncio
from http import HTTPStatus
from typing import Any, cast

import httptools
from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from lafz.api.middleware.body_limit import HAS_ARRIVED
from lafz.api.schemas import Error
from lafz.common import metrics

_MAX_URL_BYTES = 2**16 - 1  # the parser's own limit
_MAX_HEAD_BYTES = 96 * 1024  # the URL and the headers together
_MAX_HEADERS = 100
_MAX_PIPELINED = 64
_FEED_BYTES = 16 * 1024  # the limits are checked after each piece of this size
_UNCOUNTED_BYTES = 8 * 1024  # a connection that holds less is never refused for its memory
_BYTES_PER_REQUEST = 4096  # about what uvicorn's objects take
_LINGER_SECONDS = 2

_Refusal = tuple[HTTPStatus, str, str]
_URL_TOO_LONG = (
    HTTPStatus.REQUEST_URI_TOO_LONG,
    "url_too_long",
    f"The URL is over {_MAX_URL_BYTES:,} bytes. Send the text in the body of a POST.",
)
_HEADERS_TOO_LARGE = (
    HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
    "headers_too_large",
    f"A request may have {_MAX_HEADERS} headers, and {_MAX_HEAD_BYTES:,} bytes with its URL.",
)
_TOO_MANY_PIPELINED = (
    HTTPStatus.TOO_MANY_REQUESTS,
    "overloaded",
    f"Over {_MAX_PIPELINED} requests wait on this connection. Send this and later ones again.",
)
_OUT_OF_MEMORY = (
    HTTPStatus.TOO_MANY_REQUESTS,
    "overloaded",
    "Too many large requests are arriving. Try again after Retry-After seconds.",
)


class _RefusedError(Exception):
    """Stops the parser."""


class MemoryBudget:
    """The bytes of unanswered requests that all of a worker's connections may hold together."""

    def __init__(self, limit: int) -> None:
        self._remaining = limit
        self._held: dict[Protocol, int] = {}

    def record(self, connection: "Protocol", size: int) -> None:
        self._remaining += self._held.pop(connection, 0)
        if size > _UNCOUNTED_BYTES:
            self._held[connection] = size
            self._remaining -= size

    def enforce(self) -> None:
        """Refuse the largest unfinished requests, so that they cannot shut out smaller ones."""
        while self._remaining < 0 and (arriving := [c for c in self._held if c.is_arriving]):
            max(arriving, key=self._held.__getitem__).refuse(_OUT_OF_MEMORY)


class Protocol(HttpToolsProtocol):
    """Extends uvicorn's fastest HTTP protocol, for documented features that it has no hook for.

    It limits URLs, headers, pipelining and memory, and drops a caller who stalls for
    LAFZ_PATIENCE_SECONDS. It also reads the body of a request that offers an upgrade to HTTP/2, as
    curl and Java do, which the parser would skip.
    """

    def __init__(
        self, *arguments: Any, patience: float, budget: MemoryBudget, **options: Any
    ) -> None:
        super().__init__(*arguments, **options)
        self._patience, self._budget = patience, budget
        self._held_bytes = 0  # of the requests that are not yet answered
        self._head_bytes = 0  # since the parser last finished a head, or met some of a body
        self._is_in_body = self.is_arriving = False
        self._refusal: _Refusal | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watcher.cancel()
        self._budget.record(self, 0)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _FEED_BYTES):
            if self._refusal or self.transport.is_closing():
                return
            self._unset_keepalive_if_required()
            piece = data[start : start + _FEED_BYTES]
            self._head_bytes += len(piece)
            # The parser discards the rest of a body whose request is already answered.
            if not (self._is_in_body and self.cycle.response_complete):
                self._held_bytes += len(piece)
            self._feed(piece)
            if self._head_bytes > _MAX_HEAD_BYTES:
                self.refuse(_HEADERS_TOO_LARGE)
            if self._held_bytes > _UNCOUNTED_BYTES:
                self._budget.record(self, self._held_bytes)
                self._budget.enforce()

    def _feed(self, data: bytes) -> None:
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as offer:
                if self.parser.get_method() == b"CONNECT":
                    break
                data = self._head_without_offer() + data[offer.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            except httptools.HttpParserError:
                break
        if not self._refusal:
            self.send_400_response("Invalid HTTP request received.")

    def on_message_begin(self) -> None:
        self.is_arriving = True
        if self.pipeline:
            self._held_bytes += _BYTES_PER_REQUEST
            self._stop_if(len(self.pipeline) >= _MAX_PIPELINED, _TOO_MANY_PIPELINED)
        super().on_message_begin()

    def on_url(self, url: bytes) -> None:
        self._stop_if(len(self.url) + len(url) > _MAX_URL_BYTES, _URL_TOO_LONG)
        super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._stop_if(len(self.headers) >= _MAX_HEADERS, _HEADERS_TOO_LARGE)
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._is_in_body = True

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_body = self.is_arriving = False
        if not self.parser.should_upgrade():
            cast(Scope, self.scope)[HAS_ARRIVED] = True
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete:  # no later request waits
            self.cycle.body = bytearray()
            self._held_bytes = 0
            self._budget.record(self, 0)
            if self._refusal:
                self._send_refusal(self._refusal)

    def refuse(self, refusal: _Refusal) -> None:
        """Refuse the request that is arriving, once earlier ones are answered. Read no more."""
        if self._refusal:
            return
        self._refusal, self.is_arriving = refusal, False
        is_answering = self.cycle is not None and not self.cycle.response_complete
        if is_answering and not self._is_in_body:
            return
        self._held_bytes = 0
        self._budget.record(self, 0)
        if self._is_in_body and (self.pipeline or self.cycle.response_started):
            self.transport.abort()  # an answer now would be out of order
            return
        if is_answering:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        self._send_refusal(refusal)

    def _stop_if(self, is_past_limit: bool, refusal: _Refusal) -> None:
        if is_past_limit:
            self.refuse(refusal)
            raise _RefusedError

    def _send_refusal(self, refusal: _Refusal) -> None:
        status, code, detail = refusal
        metrics.REQUESTS.labels("other", status.value).inc()
        body = Error(status=status, code=code, detail=detail).model_dump_json()
        lines = [
            f"HTTP/1.1 {status.value} {status.phrase}",
            "content-type: application/json",
            f"content-length: {len(body)}",
            "connection: close",
            *["retry-after: 1"] * (status is HTTPStatus.TOO_MANY_REQUESTS),
        ]
        if self.transport.is_closing():
            return
        self.transport.write("\r\n".join([*lines, "", body]).encode())
        # To close with unread data would reset the connection, and the caller would lose the
        # answer. So the data is read and discarded for a moment.
        self.transport.write_eof()
        self.flow.resume_reading()
        self.loop.call_later(_LINGER_SECONDS, self.transport.abort)

    def _head_without_offer(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def _watch(self, before: tuple[object, int] | None) -> None:
        unsent = self.transport.get_write_buffer_size()
        waits_for_caller = unsent or self.cycle is None or self.cycle.response_complete
        now = (self.cycle, unsent) if waits_for_caller else None
        if now and now == before:
            self.transport.abort()
        else:
            self._watcher: asyncio.TimerHandle = self.loop.call_later(
                self._patience, self._watch, now
            )
