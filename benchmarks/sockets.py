"""Plays random games with each seat on a WebSocket, as the peer's driver does."""

import asyncio
import random
import struct
from typing import Any, Self
from uuid import uuid4

import msgspec

from benchmarks.driver import Connection, Json

TEXT, CLOSE, PING, PONG = 0x81, 0x88, 0x89, 0x8A


class Socket(Connection):
    """The least of a WebSocket client. Its mask is zero, which leaves the bytes as they are."""

    @classmethod
    async def hello(cls, port: int, game_id: str, token: str | None = None) -> Self:
        """Open a game's socket. The first view is then on its way."""
        socket = await cls.open(port)
        await socket.upgrade(f"/v1/games/{game_id}/socket")
        socket.send_message({"type": "hello", "token": token})
        return socket

    async def upgrade(self, path: str) -> None:
        self._writer.write(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        if b" 101 " not in await self._reader.readuntil(b"\r\n\r\n"):
            raise RuntimeError("The server refused a socket.")

    def send_message(self, message: Json) -> None:
        text = msgspec.json.encode(message)
        if len(text) < 126:
            head = struct.pack("!BBI", TEXT, 0x80 | len(text), 0)
        else:
            head = struct.pack("!BBHI", TEXT, 0x80 | 126, len(text), 0)
        self._writer.write(head + text)

    async def receive_view(self) -> Json:
        kind = None
        while kind != TEXT:
            kind, length = await self._reader.readexactly(2)
            if length == 126:
                length = int.from_bytes(await self._reader.readexactly(2))
            text = await self._reader.readexactly(length)
            if kind == PING:
                self._writer.write(struct.pack("!BBI", PONG, 0x80 | length, 0) + text)
        message = msgspec.json.decode(text)
        if message["type"] != "game":
            raise RuntimeError(f"The server refused: {message}")
        view: Json = message["game"]
        return view

    async def keep_listening(self) -> None:
        while True:
            await self.receive_view()

    def close(self) -> None:
        self._writer.write(struct.pack("!BBIH", CLOSE, 0x80 | 2, 0, 1000))
        super().close()


async def game_on_sockets(connection: Connection, **options: Any) -> int:
    """Create a game, join its four seats, and play it with every seat hearing every move."""
    options |= {"seats": [{"open": True}] * 4, "auto_deal": True}
    game_id = (await connection.post("/v1/games", options))["game"]["id"]
    tokens = [
        (await connection.post(f"/v1/games/{game_id}/join", {"name": f"p{seat}"}))["token"]
        for seat in range(4)
    ]
    seated = asyncio.Barrier(4)

    async def play(token: str) -> tuple[int, int]:
        socket = await Socket.hello(connection.port, game_id, token)
        view, made, heard = await socket.receive_view(), 0, 0
        await seated.wait()
        while view["status"] == "playing":
            if view["turn"] == view["you"]:
                cards, version = view["legal_moves"]["cards"], view["version"]
                move = {"type": "play", "card": random.choice(cards)} if cards else {"type": "pass"}
                socket.send_message(move | {"id": str(uuid4()), "expected_version": version})
                made += 1
            seen = view["version"]
            while view["version"] == seen:  # A change of who is connected is no move.
                view = await socket.receive_view()
            heard += 1
        socket.close()
        return made, heard

    results = await asyncio.gather(*map(play, tokens))
    # A view that is skipped is less work than the peer does, so its move is not counted.
    return min(sum(made for made, _ in results), sum(heard for _, heard in results) // 4)
