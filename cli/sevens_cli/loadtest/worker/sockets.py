"""A seat or a spectator on a game's WebSocket, with the methods of `HttpClient` that they use."""

import asyncio
import ssl
from functools import cache
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import msgspec

from sevens_cli.loadtest.worker.games import move_request
from sevens_cli.loadtest.worker.http import decode
from sevens_cli.loadtest.worker.run_state import RunState
from sevens_client.errors import from_problem
from sevens_client.generated.shapes import Game, Problem
from sevens_client.request import game_path
from sevens_client.websocket import AsyncWebSocket

_tls = cache(ssl.create_default_context)


class _Message(msgspec.Struct):
    id: str | None
    game: Game | None = None
    error: Problem | None = None


class SocketClient:
    """Connects for each game, and again after a failure. A retry has its request's id."""

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at = state, sent_at
        self._socket: Any = None

    async def join(self, token: str, view: Game) -> Game:
        await self.aclose()
        return await self._exchange(token, view, {"type": "hello"})

    async def follow(self, token: str, view: Game) -> Game:
        latest = await self._exchange(token, view, {"type": "game"})
        if not token:
            self._state.count_request("WS game", self._sent_at.get(view["version"], 0))
        return latest

    async def move(self, token: str, view: Game, move: str) -> Game:
        action, body = move_request(view, move)
        return await self._exchange(token, view, {"type": action, "id": str(uuid4()), **body})

    async def aclose(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def _exchange(self, token: str, view: Game, request: dict[str, Any]) -> Game:
        """Connect if need be. Then return a request's answer, or if it has no id, the next view."""

        async def attempt() -> Game:
            try:
                if not self._socket:
                    latest = await self._ask(view, {"type": "hello", "token": token or None})
                    if "id" not in request:
                        return latest
                return await (self._ask(view, request) if "id" in request else self._receive())
            except Exception:
                await self.aclose()
                raise

        return await self._state.retry(f"WS {request['type']}", attempt)

    async def _ask(self, view: Game, request: dict[str, Any]) -> Game:
        sent_at = perf_counter()
        async with asyncio.timeout(self._state.options.timeout):
            self._socket = self._socket or await self._open(view["id"])
            await self._socket.send(msgspec.json.encode(request), text=True)
            answer = await self._receive(request.get("id"))
        self._state.count_request(f"WS {request['type']}", sent_at)
        return answer

    async def _receive(self, request_id: str | None = None) -> Game:
        """The next view that answers this request, or that answers none."""
        while True:
            message = decode(await self._socket.recv(decode=False), _Message)
            if message.error:
                raise from_problem(message.error)
            if message.game and message.id == request_id:
                return message.game

    def _open(self, game_id: str) -> AsyncWebSocket:
        """A new WebSocket, with the same certificates, headers and proxy as a request."""
        url, headers, proxy = urlsplit(self._state.url), {**self._state.headers}, self._state.proxy
        headers.pop("Connection", None)
        is_secure, host = url.scheme == "https", headers.pop("Host", url.netloc)
        target: Any = {"host": url.hostname, "port": url.port or (443 if is_secure else 80)}
        return AsyncWebSocket(
            f"{'wss' if is_secure else 'ws'}://{host}{url.path}{game_path(game_id, '/socket')}",
            additional_headers=headers,
            proxy=proxy,
            ssl=_tls() if is_secure else None,
            compression=None,
            ping_interval=None,
            open_timeout=None,
            close_timeout=0,
            **({} if proxy else target),
        )
