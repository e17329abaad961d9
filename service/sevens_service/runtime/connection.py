"""One client's connection: aiohttp's protocol, with the limits that it does not have itself.

aiohttp has no public way to tell where a request's head ends, so this reads its private queue of
parsed requests, `_messages`. It also clears `_data_received_cb`, which aiohttp leaves set after a
WebSocket has closed. That is why pyproject.toml bounds its version.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import cast

from aiohttp import StreamReader, web
from aiohttp.http_exceptions import LineTooLong

from sevens_service import limits
from sevens_service.telemetry.logs import describe


def headers_too_large() -> web.Response:
    """The response to a request whose head is over the limits."""
    response = web.Response(status=431)
    response.force_close()
    return response


class HttpConnection(web.RequestHandler):
    """It bounds a request's head in size and time, and the time that a client may take to read."""

    __slots__ = (
        "_body",
        "_head_bytes",
        "_head_seconds",
        "_head_timer",
        "_is_socket",
        "_on_close",
        "_send_seconds",
        "_stall",
        "address",
        "disconnected",
    )

    def __init__(
        self, server: web.Server, timeouts: limits.Timeouts, on_close: Callable[[], None]
    ) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(
            server,
            loop=loop,
            keepalive_timeout=timeouts.idle,
            max_line_size=limits.HEADER_BYTES,
            max_field_size=limits.HEADER_BYTES,
            max_headers=limits.HEADERS,
            lingering_time=0,
            auto_decompress=False,
            access_log=None,  # type: ignore[arg-type]
        )
        self.address = ""
        self.disconnected: asyncio.Future[None] = loop.create_future()
        self._on_close = on_close
        self._send_seconds = timeouts.send
        self._stall: asyncio.TimerHandle | None = None
        self._head_bytes = 0
        self._head_seconds = timeouts.header
        self._head_timer: asyncio.TimerHandle | None = None
        self._body: StreamReader | None = None
        self._is_socket = False

    def upgrade(self) -> None:
        """Note that what arrives from now on is no longer HTTP."""
        self._is_socket = True
        self._stop_head_timer()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.address = (transport.get_extra_info("peername") or ("",))[0]
        # Whatever the kernel does not take at once pauses the writer, so nothing queues up here.
        cast(asyncio.Transport, transport).set_write_buffer_limits(0)
        self._start_head_timer()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        if self._stall:
            self._stall.cancel()
        self._stop_head_timer()
        # Each refers back to this connection, which would then wait for a full collection.
        self._body = self._data_received_cb = None
        self.disconnected.set_result(None)
        self._on_close()

    def data_received(self, data: bytes) -> None:
        if self._is_socket:
            return super().data_received(data)
        in_head, requests = self._body is None or self._body.is_eof(), len(self._messages)
        super().data_received(data)
        if len(self._messages) > requests:
            self._head_bytes, self._body = 0, self._messages[-1][1]
            self._stop_head_timer()
        elif in_head:
            if data.strip():  # Some clients send a blank line after a body.
                self._start_head_timer()
            self._head_bytes += len(data)
            if self._head_bytes > limits.HEADER_BYTES and self.transport:
                self.transport.write(b"HTTP/1.1 431 Request Header Fields Too Large\r\n")
                self.transport.write(b"Content-Length: 0\r\nConnection: close\r\n\r\n")
                self.force_close()
        return None

    def pause_writing(self) -> None:
        super().pause_writing()
        if self.transport:
            self._abort_if_stalled(self.transport, None)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """aiohttp's own would log and echo the bytes that it refused, which may hold a token."""
        if isinstance(exc, LineTooLong) or "Too many headers" in (message or ""):
            return headers_too_large()
        if status >= 500 and exc:
            logging.getLogger(__name__).error(describe(exc))
        if request.writer.output_size:
            raise ConnectionError
        response = web.Response(status=status)
        response.force_close()
        return response

    def _start_head_timer(self) -> None:
        if not self._head_timer:
            self._head_timer = asyncio.get_running_loop().call_later(
                self._head_seconds, self.force_close
            )

    def _stop_head_timer(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
            self._head_timer = None

    def _abort_if_stalled(self, transport: asyncio.Transport, unsent_before: int | None) -> None:
        unsent = transport.get_write_buffer_size()
        if unsent_before is not None and unsent >= unsent_before:
            transport.abort()
        else:
            self._stall = asyncio.get_running_loop().call_later(
                self._send_seconds, self._abort_if_stalled, transport, unsent
            )
