"""Serves the Flask application on aiohttp's event-loop server: an adapter from it to WSGI."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from functools import lru_cache
from typing import Any, cast
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import StreamReader, web
from aiohttp.http import HttpProcessingError

from sevens_service import limits
from sevens_service.api.framework.context import DISCONNECTED
from sevens_service.api.framework.deferred import AsyncBody
from sevens_service.api.socket import UPGRADE
from sevens_service.api.socket_session import WebSocket
from sevens_service.concurrency import run_in_greenlet, wait_for
from sevens_service.problems import Problem
from sevens_service.runtime.connection import HttpConnection, headers_too_large
from sevens_service.runtime.websocket import Outbox, Socket
from sevens_service.scheduling import Scheduler

DISCARDED_BYTES = 4 * 2**20
"""So much of a refused body is read and dropped, so that its sender gets to read the refusal."""
BYTES_PER_COLLECTION = 4 * 2**20
"""A refused body can be left in a reference cycle, so garbage is also collected by the byte."""

_CREDENTIALS = "REMOTE_ADDR", "HTTP_AUTHORIZATION", "HTTP_X_SEVENS_TOKEN", "HTTP_X_API_KEY"
"""Requests with all of these alike come from one caller."""
_BASE_ENVIRON = {
    "SCRIPT_NAME": "",
    "SERVER_NAME": "localhost",
    "SERVER_PORT": "80",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "wsgi.version": (1, 0),
    "wsgi.url_scheme": "http",
    "wsgi.errors": sys.stderr,
    "wsgi.input_terminated": True,
    "wsgi.multithread": False,
    "wsgi.multiprocess": True,
    "wsgi.run_once": False,
}


class WsgiAdapter:
    """aiohttp's request handler. It calls the application in a greenlet, and sends its response."""

    def __init__(
        self, app: WSGIApplication, timeouts: limits.Timeouts, scheduler: Scheduler
    ) -> None:
        self._scheduler = scheduler
        self._app = app
        self._timeouts = timeouts
        self._body_bytes = 0
        self._outbox = Outbox()
        self.sockets: set[Socket] = set()

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        if (environ := _environ_of(request)) is None:
            return headers_too_large()
        await self._scheduler.admit(tuple(map(environ.get, _CREDENTIALS)))
        exchange = environ["wsgi.input"] = _Exchange(request, self._timeouts.body)
        socket = None
        if "HTTP_UPGRADE" in environ:
            socket = Socket(request, self._timeouts.ping, self._scheduler, self._outbox)
            if socket.is_handshake():
                environ[UPGRADE] = exchange.accept_socket
        body = await run_in_greenlet(self._call_app, environ, exchange)
        self._collect_garbage(exchange.bytes_read)

        if socket and exchange.session:
            socket.response.headers.extend(exchange.headers)
            cast(HttpConnection, request.protocol).upgrade()
            self.sockets.add(socket)
            try:
                return await socket.serve(exchange.session)
            finally:
                self.sockets.remove(socket)
        if isinstance(body, AsyncBody):
            return await _send_async(request, exchange, body)
        response = web.Response(body=body, status=exchange.status, headers=exchange.headers)
        if request.body_exists and not exchange.read_to_end:
            await _refuse_body(request, response)
        return response

    def _call_app(self, environ: WSGIEnvironment, exchange: "_Exchange") -> bytes | AsyncBody:
        body: Iterable[bytes] = self._app(environ, exchange.start_response)
        if isinstance(body, AsyncBody):
            return body
        try:
            return b"".join(body)
        finally:
            if close := getattr(body, "close", None):
                close()

    def _collect_garbage(self, bytes_read: int) -> None:
        self._body_bytes += bytes_read
        if self._body_bytes > BYTES_PER_COLLECTION:
            self._body_bytes = 0
            gc.collect(1)


class _Exchange:
    """One request's side of WSGI: its `wsgi.input`, its `start_response`, and what they learn."""

    __slots__ = (
        "_request",
        "_seconds",
        "bytes_read",
        "headers",
        "read_to_end",
        "session",
        "status",
    )

    def __init__(self, request: web.BaseRequest, seconds: float) -> None:
        self._request = request
        self._seconds = seconds
        self.bytes_read = 0
        self.read_to_end = False
        self.status = 500
        self.headers: list[tuple[str, str]] = []
        self.session: Callable[[WebSocket], Awaitable[None]] | None = None

    def start_response(self, status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
        self.status, self.headers = int(status[:3]), headers

    def accept_socket(self, session: Callable[[WebSocket], Awaitable[None]]) -> None:
        self.session = session

    def read(self, size: int) -> bytes:
        """Up to `size` bytes of the body. Raises a `Problem` if it is too slow, or is cut short."""
        content = self._request.content
        try:
            data = content.read_nowait(size) if content.is_eof() else wait_for(self._read(size))
        except TimeoutError:
            detail = f"Send the whole body within {self._seconds:g} s."
            raise Problem("body_too_slow", detail) from None
        except (OSError, HttpProcessingError, web.RequestPayloadError):
            raise Problem("malformed_json", "The body was cut short. Send it again.") from None
        self.bytes_read += len(data)
        self.read_to_end = content.at_eof()
        return data

    async def _read(self, size: int) -> bytes:
        request, data = self._request, bytearray()
        if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        async with asyncio.timeout(self._seconds):
            while len(data) < size and (chunk := await request.content.read(size - len(data))):
                data += chunk
        return bytes(data)


def _environ_of(request: web.BaseRequest) -> WSGIEnvironment | None:
    """The WSGI environment. None if the request's head is over the limit."""
    url, connection = request.rel_url, cast(HttpConnection, request.protocol)
    environ: WSGIEnvironment = _BASE_ENVIRON.copy()
    environ["REQUEST_METHOD"] = request.method
    environ["PATH_INFO"] = unquote(url.raw_path, "latin-1")
    environ["QUERY_STRING"] = url.raw_query_string
    environ["REMOTE_ADDR"] = connection.address
    environ[DISCONNECTED] = connection.disconnected
    size = len(request.raw_path)
    for name, raw_value in request.raw_headers:
        size += len(name) + len(raw_value) + 4
        if len(name) <= 64 and (key := _environ_key(name)):
            value = raw_value.decode("latin-1").strip(" \t")
            environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ if size <= limits.HEADER_BYTES else None


@lru_cache(maxsize=256)
def _environ_key(header: bytes) -> str:
    if b"_" in header:
        return ""  # It could pose as the header that has hyphens there, past a proxy.
    key = header.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"


async def _send_async(
    request: web.BaseRequest, exchange: _Exchange, body: AsyncBody
) -> web.StreamResponse:
    """Send a response of one chunk whole, and a stream or a longer response chunk by chunk."""
    async with aclosing(body.chunks) as chunks:
        chunk = await anext(chunks)
        if ("Content-Type", "text/event-stream") not in exchange.headers:
            size = len(chunk)
            if len(chunk := chunk + await anext(chunks, b"")) == size:
                return web.Response(body=chunk, status=exchange.status, headers=exchange.headers)
        response = web.StreamResponse(status=exchange.status, headers=exchange.headers)
        with suppress(ConnectionError):
            await response.prepare(request)
            while chunk:
                await response.write(chunk)
                await request.writer.drain()  # aiohttp itself would let 64 KiB gather first.
                chunk = await anext(chunks, b"")
        return response


async def _refuse_body(request: web.BaseRequest, response: web.Response) -> None:
    """Send a response to a request whose body was not read, and then close the connection."""
    response.force_close()
    with suppress(OSError, HttpProcessingError, web.RequestPayloadError):
        await response.prepare(request)
        await response.write_eof()
        async with asyncio.timeout(1):
            await _discard(request.content)


async def _discard(content: StreamReader) -> None:
    discarded = 0
    while discarded < DISCARDED_BYTES and (chunk := await content.readany()):
        discarded += len(chunk)
