"""Plays random games with each seat on a WebSocket, as the peer's driver does."""

import asyncio
import random
import struct
from uuid import uuid4

import msgspec

from benchmarks.driver import Connection, Json

TEXT, CLOSE = 0x81, 0x88


class Socket(Connection):
    """The least of a WebSocket client. Its mask is zero, which leaves the bytes as they are."""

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
        message = msgspec.json.decode(text)
        if message["type"] != "game":
            raise RuntimeError(f"The server refused: {message}")
        view: Json = message["game"]
        return view

    def close(self) -> None:
        self._writer.write(struct.pack("!BBIH", CLOSE, 0x80 | 2, 0, 1000))
        super().close()


async def game_on_sockets(connection: Connection) -> int:
    """Create a game, join its four seats, and play it with every seat hearing every move."""
    options = {"seats": [{"open": True}] * 4, "auto_deal": True}
    path = f"/v1/games/{(await connection.post('/v1/games', options))['game']['id']}"
    tokens = [
        (await connection.post(f"{path}/join", {"name": f"p{seat}"}))["token"] for seat in range(4)
    ]
    seated = asyncio.Barrier(4)

    async def play(token: str) -> tuple[int, int]:
        socket = await Socket.open(connection.port)
        await socket.upgrade(f"{path}/socket")
        socket.send_message({"type": "hello", "token": token})
        view, heard = await socket.receive_view(), 0
        await seated.wait()
        while view["status"] == "playing":
            if view["turn"] == view["you"]:
                cards = view["legal_moves"]["cards"]
                move = {"type": "play", "card": random.choice(cards)} if cards else {"type": "pass"}
                socket.send_message(
                    move | {"id": str(uuid4()), "expected_version": view["version"]}
                )
            view = await socket.receive_view()
            heard += 1
        socket.close()
        return len(view["moves"]), heard

    results = await asyncio.gather(*map(play, tokens))
    moves = results[0][0]
    # A view that is skipped is less work than the peer does, so its move is not counted.
    return min(moves, sum(heard for _, heard in results) // 4)
