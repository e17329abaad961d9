"""aiohttp's WebSocket, behind the small interface that a session uses."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self

from aiohttp import WebSocketError, WSCloseCode, WSMsgType, web

from sevens_service import limits
from sevens_service.api.socket_session import WebSocket, message_too_long
from sevens_service.problems import Problem

CLOSE_SECONDS = 1
"""How long the caller gets to answer a close."""
DISCARD_SECONDS = 0.25


class _Response(web.WebSocketResponse):
    """aiohttp closes at once on a frame that it refuses. The session has an error to send first."""

    async def close(self, *, code: int = WSCloseCode.OK, **options: Any) -> bool:
        if code in (WSCloseCode.MESSAGE_TOO_BIG, WSCloseCode.INVALID_TEXT):
            # The rest is dropped meanwhile. Closing with it unread would reset the connection.
            await asyncio.sleep(DISCARD_SECONDS)
            return False
        return await super().close(code=code, **options)


class Socket:
    """A `WebSocket`. It pings a caller that is silent, and closes if no answer comes."""

    __slots__ = ("response",)

    def __init__(self, timeouts: limits.Timeouts) -> None:
        self.response = _Response(
            timeout=CLOSE_SECONDS,
            heartbeat=timeouts.ping,
            compress=False,
            max_msg_size=4 * limits.SOCKET_MESSAGE_BYTES,
            writer_limit=0,
        )

    @classmethod
    def for_handshake(cls, request: web.BaseRequest, timeouts: limits.Timeouts) -> Self | None:
        """A socket that is not yet accepted, if the request is a valid handshake."""
        socket = cls(timeouts)
        return socket if request.method == "GET" and socket.response.can_prepare(request) else None

    async def serve(
        self, request: web.BaseRequest, session: Callable[[WebSocket], Awaitable[None]]
    ) -> web.StreamResponse:
        """Accept the socket, and run a session on it."""
        await self.response.prepare(request)
        await session(self)
        return self.response

    async def receive(self) -> str | None:
        kind, data, _ = await self.response.receive()
        if kind is WSMsgType.TEXT:
            return str(data)
        refused = data.code if isinstance(data, WebSocketError) else None
        if refused == WSCloseCode.MESSAGE_TOO_BIG:
            raise message_too_long()
        if kind is WSMsgType.BINARY or refused == WSCloseCode.INVALID_TEXT:
            raise Problem("malformed_json", "Send JSON in a text message, not in a binary one.")
        return None

    async def send(self, text: bytes) -> None:
        with suppress(ConnectionError):
            await self.response.send_frame(text, WSMsgType.TEXT)

    async def close(self, code: int) -> None:
        await self.response.close(code=code)
