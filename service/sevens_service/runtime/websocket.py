"""aiohttp's WebSocket, behind the small interface that a session uses."""

import asyncio
import socket
import struct
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from typing import Any, cast

from aiohttp import WebSocketError, WSCloseCode, WSMsgType, web

from sevens_service import limits
from sevens_service.api.socket_session import WebSocket, message_too_long
from sevens_service.problems import Problem
from sevens_service.scheduling import Scheduler

CLOSE_SECONDS = 1
"""How long the caller gets to answer a close."""
DISCARD_SECONDS = 0.25
RECEIVE_BUFFER_BYTES = 4 * limits.SOCKET_MESSAGE_BYTES
"""The kernel's, which bounds how many messages are parsed in one turn of the event loop."""

_FINAL_TEXT_FRAME = 0x81


class _Response(web.WebSocketResponse):
    """aiohttp closes at once on a frame that it refuses. The session has an error to send first."""

    before_closing: Callable[[], None] | None = None

    async def close(self, *, code: int = WSCloseCode.OK, **options: Any) -> bool:
        if self.before_closing:
            self.before_closing()
        if code in (WSCloseCode.MESSAGE_TOO_BIG, WSCloseCode.INVALID_TEXT):
            # The rest is dropped meanwhile. Closing with it unread would reset the connection.
            await asyncio.sleep(DISCARD_SECONDS)
            return False
        return await super().close(code=code, **options)


class Outbox:
    """Flushes together the sockets that were sent to in one turn of the event loop.

    That costs less CPU than going back and forth between making views and writing them.
    """

    def __init__(self) -> None:
        self._sockets: list[Socket] = []

    def add(self, socket: "Socket") -> None:
        """Flush this socket in the next turn."""
        if not self._sockets:
            asyncio.get_running_loop().call_soon(self._flush)
        self._sockets.append(socket)

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, []
        for each in sockets:
            each.flush()


class Socket:
    """A `WebSocket`. It pings a caller that is silent, and closes if no answer comes."""

    __slots__ = ("_outbox", "_owner", "_request", "_scheduler", "_transport", "_unsent", "response")

    def __init__(
        self, request: web.BaseRequest, ping_seconds: float, scheduler: Scheduler, outbox: Outbox
    ) -> None:
        self.response = _Response(
            timeout=CLOSE_SECONDS,
            heartbeat=ping_seconds,
            autoping=False,  # aiohttp's own answers to a flood of pings would never give way.
            compress=False,
            max_msg_size=4 * limits.SOCKET_MESSAGE_BYTES,
            writer_limit=0,
        )
        self._request = request
        self._transport = cast(asyncio.Transport, request.transport)
        self._scheduler = scheduler
        self._outbox = outbox
        self._unsent = b""
        self._owner: Hashable = request.remote, request.path

    def is_handshake(self) -> bool:
        """Whether the request is a valid handshake."""
        return self._request.method == "GET" and bool(self.response.can_prepare(self._request))

    async def serve(self, session: Callable[[WebSocket], Awaitable[None]]) -> web.StreamResponse:
        """Accept the socket, and run a session on it."""
        await self.response.prepare(self._request)
        own = self._transport.get_extra_info("socket")
        own.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
        self.response.before_closing = self.flush
        try:
            await session(self)
        finally:
            self.flush()
            self.response.before_closing = None  # Or else it is a reference cycle.
        return self.response

    async def receive(self) -> str | None:
        while True:
            kind, data, _ = await self.response.receive()
            await self._scheduler.admit(self._owner)
            if kind is WSMsgType.TEXT:
                return str(data)
            if kind is WSMsgType.PING:
                with suppress(ConnectionError):
                    await self.response.pong(data)
            elif kind is not WSMsgType.PONG:
                break
        refused = data.code if isinstance(data, WebSocketError) else None
        if refused == WSCloseCode.MESSAGE_TOO_BIG:
            raise message_too_long()
        if kind is WSMsgType.BINARY or refused == WSCloseCode.INVALID_TEXT:
            raise Problem("malformed_json", "Send JSON in a text message, not in a binary one.")
        return None

    def send(self, text: bytes) -> None:
        # aiohttp's `send_frame` is a coroutine, and would need a task for each listener.
        if (size := len(text)) < 126:
            head = struct.pack("!BB", _FINAL_TEXT_FRAME, size)
        elif size < 2**16:
            head = struct.pack("!BBH", _FINAL_TEXT_FRAME, 126, size)
        else:
            head = struct.pack("!BBQ", _FINAL_TEXT_FRAME, 127, size)
        self._unsent += head + text
        self._outbox.add(self)

    def flush(self) -> None:
        """Write what has been sent, unless the socket has closed meanwhile."""
        frames, self._unsent = self._unsent, b""
        if frames and not (self.response.closed or self._transport.is_closing()):
            self._transport.write(frames)

    def is_drained(self) -> bool:
        if self._unsent:
            self.flush()
        return not self._transport.get_write_buffer_size()

    async def drain(self) -> None:
        self.flush()
        with suppress(ConnectionError):
            await self._request.writer.drain()

    async def close(self, code: int) -> None:
        await self.response.close(code=code)
