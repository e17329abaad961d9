"""Plays random games at a server, over bare sockets, to stay lighter than what it measures.

Like the clients, it sends an idempotency key and the version last seen with every write.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import Any, Self
from uuid import uuid4

import msgspec
import uvloop

Json = dict[str, Any]
Play = Callable[["Connection"], Awaitable[int]]
"""Plays something through, and returns the moves that it made."""


class Connection:
    """One HTTP/1.1 connection, kept alive."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self.api_key = ""
        self.port: int = writer.get_extra_info("peername")[1]

    @classmethod
    async def open(cls, port: int) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    def close(self) -> None:
        self._writer.close()

    def send(self, method: str, path: str, body: Json | None = None, token: str = "") -> None:
        content = b"" if body is None else msgspec.json.encode(body)
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n"
        if body is not None:
            head += f"Content-Type: application/json\r\nIdempotency-Key: {uuid4()}\r\n"
        if self.api_key:
            head += f"X-API-Key: {self.api_key}\r\n"
        if token:
            head += f"Authorization: Bearer {token}\r\n"
        self._writer.write(f"{head}\r\n".encode() + content)

    async def receive(self) -> bytes:
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        if length := head.partition(b"content-length:")[2].partition(b"\r\n")[0]:
            body = await self._reader.readexactly(int(length))
        else:
            body = await self._receive_chunks()
        if not head.startswith(b"http/1.1 2"):
            raise RuntimeError(f"The server refused: {body.decode()}")
        return body

    async def _receive_chunks(self) -> bytes:
        body, length = b"", -1
        while length:
            length = int(await self._reader.readline(), 16)
            body += (await self._reader.readexactly(length + 2))[:-2]
        return body

    async def receive_until(self, marker: bytes) -> None:
        await self._reader.readuntil(marker)

    async def keep_sending(self, data: bytes) -> None:
        while True:
            self._writer.write(data)
            await self._writer.drain()
            await asyncio.sleep(0)

    async def keep_reading(self) -> None:
        while await self._reader.read(2**16):
            pass

    async def post(self, path: str, body: Json, token: str = "") -> Json:
        self.send("POST", path, body, token)
        answer: Json = msgspec.json.decode(await self.receive())
        return answer


class Table:
    """One game of four, played with the host's token."""

    def __init__(self, created: Json) -> None:
        self.token: str = created["host_token"]
        self.view: Json = created["game"]
        self.path = f"/v1/games/{self.view['id']}"

    @classmethod
    async def create(cls, connection: Connection, **options: Any) -> Self:
        return cls(await connection.post("/v1/games", options))

    def any_move(self) -> str:
        move: str = random.choice(self.view["legal_moves"]["cards"] or ["pass"])
        return move

    async def deal(self, connection: Connection) -> None:
        await self._write(connection, "deal", {})

    async def move(self, connection: Connection) -> None:
        move = self.any_move()
        await self._write(
            connection, *(("pass", {}) if move == "pass" else ("play", {"card": move}))
        )

    async def play_hand(self, connection: Connection) -> int:
        while self.view["status"] == "playing":
            await self.move(connection)
        return len(self.view["moves"])

    async def _write(self, connection: Connection, route: str, body: Json) -> None:
        body["expected_version"] = self.view["version"]
        self.view = await connection.post(f"{self.path}/{route}", body, self.token)


async def one_game(connection: Connection) -> int:
    """Create, deal, and then a request a move."""
    table = await Table.create(connection)
    await table.deal(connection)
    return await table.play_hand(connection)


async def play_in_batches(connection: Connection, tables: list[Table]) -> int:
    """Move in every unfinished game with each request."""
    while playing := [table for table in tables if table.view["status"] == "playing"]:
        moves = [
            {
                "game_id": table.view["id"],
                "token": table.token,
                "move": table.any_move(),
                "expected_version": table.view["version"],
            }
            for table in playing
        ]
        results = (await connection.post("/v1/moves", {"moves": moves}))["results"]
        for table, result in zip(playing, results, strict=True):
            if result["error"]:
                raise RuntimeError(f"The server refused: {result['error']}")
            table.view = result["game"]
    return sum(len(table.view["moves"]) for table in tables)


async def hundred_games(connection: Connection) -> int:
    """Create a hundred games, and then play them in batches."""
    tables = [await Table.create(connection, auto_deal=True) for _ in range(100)]
    return await play_in_batches(connection, tables)


async def hundred_games_in_bulk(connection: Connection) -> int:
    """The same, with one request to create the hundred."""
    created = await connection.post("/v1/bulk/games", {"games": [{"auto_deal": True}] * 100})
    if refusal := next((each["error"] for each in created["results"] if each["error"]), None):
        raise RuntimeError(f"The server refused: {refusal}")
    tables = [*map(Table, created["results"])]
    return await play_in_batches(connection, tables)


async def empty_requests(connection: Connection) -> int:
    """Requests the size of a move, for a route that does nothing."""
    for _ in range(50):
        await connection.post("/empty", {"card": "7D", "expected_version": 1}, "x" * 37)
    return 50


def drive(port: int, play: Play, connections: int, seconds: float) -> int:
    """Play on each connection, again and again. What is under way at the end is played out."""
    stop = time.monotonic() + seconds

    async def keep_playing() -> int:
        connection = await Connection.open(port)
        moves = await play(connection)
        while time.monotonic() < stop:
            moves += await play(connection)
        connection.close()
        return moves

    async def all_at_once() -> int:
        return sum(await asyncio.gather(*(keep_playing() for _ in range(connections))))

    return uvloop.run(all_at_once())
