"""A seat or a spectator on a game's WebSocket, with the methods of `HttpClient` that they use."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from time import perf_counter
from typing import Any, cast
from urllib.parse import urlsplit
from uuid import uuid4

import msgspec
from websockets import InvalidStatus, WebSocketException
from websockets.asyncio.client import connect

from sevens_cli.loadtest.access import extra_headers, proxy_for
from sevens_cli.loadtest.worker.http import (
    Answer,
    can_act,
    decode,
    move_request,
    no_answer,
    refusal,
)
from sevens_cli.loadtest.worker.run_state import Failure, RunState
from sevens_engine import GameView

_tls = cache(ssl.create_default_context)


class SocketClient:
    """Connects for each game, and again after a failure. A retry has its request's id."""

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at = state, sent_at
        self._socket: Any = None
        self._view: Any = None

    async def connect(self, game_id: str, token: str) -> None:
        await self._state.retry(lambda: self._follow(game_id, token, bool))

    async def wait_for_turn(self, game_id: str, token: str) -> GameView:
        """The seat's view, once it can move or the game is over."""
        return await self._state.retry(lambda: self._follow(game_id, token, can_act))

    async def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move, and then wait for the seat's next turn."""
        action, body = move_request(view, move)
        request = {"type": action, "id": str(uuid4()), **body}
        await self._state.retry(lambda: self._ask(view["id"], token, request))
        return await self.wait_for_turn(view["id"], token)

    async def watch(self, game_id: str, after: int) -> GameView:
        """A spectator's view, once its version is past `after`."""
        view = await self._state.retry(
            lambda: self._follow(game_id, "", lambda v: v["version"] > after)
        )
        self._state.count_request("WS game", self._sent_at.get(after, 0))
        return view

    async def close(self) -> None:
        socket, self._socket, self._view = self._socket, None, None
        if socket:
            await socket.close()

    async def _follow(self, game_id: str, token: str, done: Callable[[Any], bool]) -> GameView:
        if not self._view or self._view["id"] != game_id:
            await self.close()
            await self._ask(game_id, token, {"type": "hello", "token": token or None})
        if not done(self._view):
            async with self._counting_failure("WS game", None):
                while not done(self._view):
                    await self._receive()
        return cast(GameView, self._view)

    async def _ask(self, game_id: str, token: str, request: dict[str, Any]) -> None:
        if request["type"] != "hello":
            await self._follow(game_id, token, bool)  # It connects again, if it has to.
        route, sent_at = f"WS {request['type']}", perf_counter()
        async with self._counting_failure(route, self._state.options.timeout):
            self._socket = self._socket or await _open(self._state.options.url, game_id)
            await self._socket.send(msgspec.json.encode(request), text=True)
            while await self._receive() != request.get("id"):
                pass
        self._state.count_request(route, sent_at)

    @asynccontextmanager
    async def _counting_failure(self, route: str, seconds: int | None) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                yield
            return
        except InvalidStatus as error:
            failure = refusal(error.response.status_code, bytes(error.response.body))
        except (OSError, WebSocketException) as error:
            failure = no_answer(error, seconds)
        except Failure as error:
            failure = error
        await self.close()
        self._state.count_failure(route, failure)
        raise failure

    async def _receive(self) -> str | None:
        """Take the next message's view, and return the id of the request that it answers."""
        message = decode(await self._socket.recv(decode=False), Answer)
        if message.error:
            raise Failure(message.error.status, message.error.code, message.error.detail)
        self._view = message.game or self._view
        return message.id


def _open(url: str, game_id: str) -> connect:
    """A new WebSocket, with the same certificates, headers and proxy as a request."""
    parts, headers, proxy = urlsplit(url), extra_headers(), proxy_for(url)
    headers.pop("Connection", None)
    is_secure, host = parts.scheme == "https", headers.pop("Host", parts.netloc)
    target: Any = {"host": parts.hostname, "port": parts.port or (443 if is_secure else 80)}
    return connect(
        f"{'wss' if is_secure else 'ws'}://{host}{parts.path.rstrip('/')}/v1/games/{game_id}/socket",
        additional_headers=headers,
        ssl=_tls() if is_secure else None,
        compression=None,
        ping_interval=None,
        open_timeout=None,
        close_timeout=0,
        **{"proxy": proxy} if proxy else {"proxy": None, **target},
    )
