"""uvicorn's fastest HTTP protocol, with two faults mended. It uses uvicorn's internals."""

import asyncio
from typing import Any, cast

import httptools
from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from lafz.api.middleware.body_limit import HAS_ARRIVED


class Protocol(HttpToolsProtocol):
    """Extends uvicorn's fastest HTTP protocol for two documented features.

    It drops a caller who stalls for LAFZ_PATIENCE_SECONDS. It also reads the body of a request that
    offers an upgrade to HTTP/2, as curl and Java do, which the parser would skip.
    """

    def __init__(self, *arguments: Any, patience: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._patience = patience

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watcher.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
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
        self.send_400_response("Invalid HTTP request received.")

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            cast(Scope, self.scope)[HAS_ARRIVED] = True
            super().on_message_complete()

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
