"""What an app's features cost: a page of a list, and a move with a timer or a webhook."""

import asyncio
import time
from contextlib import suppress
from statistics import median
from typing import Any

import uvloop

from benchmarks.driver import Connection, Play, Table
from benchmarks.rig import Rig, ratio, rig, row
from sevens_engine import Match, Occupant
from sevens_service.games import codec, indexing, tokens
from sevens_service.games.game import Game
from sevens_service.storage.redis import indexes, scripts
from tests.harness.processes import free_port
from tests.harness.webhooks import SECRETS

APP = "[app]\nkeys = ['key']\n"
UNFINISHED = 100


def fill(ours: Rig, count: int) -> None:
    """Store an app's games directly, which is far quicker. The unfinished ones are the oldest."""
    seats = [Occupant(bot="random")] * 4
    game = Game(
        Match.new(), seats, id="", secret=b"", creator=b"", holders=[0] * 4, created_at=0, app="app"
    )
    game.deal(None, 0)
    with ours.redis.client.pipeline(transaction=False) as pipeline:
        for number in range(count):
            if number == UNFINISHED:
                game.advance(0)
            game.id, game.created_at = tokens.game_id(tokens.new_secret()), number
            pipeline.set(scripts.state_key(game.id), codec.encode_game(game))
            entry = indexing.list_entry(game)
            for name in indexing.lists_of(game):
                pipeline.zadd(indexes.list_key(name, indexes.shard_of(entry)), {entry: 0})
            if number % 1000 == 999:
                pipeline.execute()


def lists(seconds: float, rounds: int) -> None:
    async def time_for_a_page(ours: Rig, query: str) -> float:
        connection, started = await Connection.open(ours.server.port), time.monotonic()
        connection.api_key = "key"
        for _ in range(50):
            connection.send("GET", f"/v1/games{query}")
            if (await connection.receive()).count(b'"legal_moves"') != 50:
                raise RuntimeError("The page is not full.")
        connection.close()
        return (time.monotonic() - started) / 50

    with rig(apps=APP) as few, rig(apps=APP) as many:
        fill(few, 1000)
        fill(many, 100_000)
        for name, query in (("all", ""), ("unfinished", "?finished=false")):
            pairs = [
                [uvloop.run(time_for_a_page(each, query)) for each in (few, many)]
                for _ in range(rounds)
            ]
            page = median(large for _, large in pairs)
            against = ratio([large / small for small, large in pairs])
            row(
                f"A page of 50, {name}, of 100,000 games",
                f"{1000 * page:.1f} ms",
                f"{against} that of 1,000",
            )


def app_game(think_seconds: float, **options: Any) -> Play:
    async def play(connection: Connection) -> int:
        connection.api_key = "key"
        table = await Table.create(connection, auto_deal=True, **options)
        while table.view["status"] == "playing":
            await asyncio.sleep(think_seconds)
            await table.move(connection)
        return len(table.view["moves"])

    return play


async def with_receiver(port: int, ours: Rig, play: Play, tables: int) -> tuple[int, int]:
    """Play a game at each table, beside a receiver. Returns the moves and the webhooks."""
    received = 0

    async def receive(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal received
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(head.partition(b"Content-Length:")[2].split()[0]))
                received += 1
                writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        writer.close()

    receiver = await asyncio.start_server(receive, "127.0.0.1", port)
    connections = [await Connection.open(ours.server.port) for _ in range(tables)]
    moves = sum(await asyncio.gather(*map(play, connections)))
    await asyncio.sleep(0.2)
    receiver.close()
    return moves, received


def app_moves(seconds: float, rounds: int) -> None:
    """Players pause for 0.1 s, so that each move gets a webhook of its own."""
    port = free_port()
    hooked = f"{APP}webhook_url = 'http://127.0.0.1:{port}'\nwebhook_secrets = {SECRETS[:1]}"
    with rig(api_keys="key") as plain, rig(apps=hooked) as with_webhooks:
        contenders = {
            "no app and no timer": (plain, app_game(0.1)),
            "a turn clock": (plain, app_game(0.1, turn_seconds=30)),
            "an app and a webhook": (with_webhooks, app_game(0.1)),
        }
        costs: dict[str, list[float]] = {name: [] for name in contenders}
        sent = {}
        for _ in range(min(rounds, 5)):
            for name, (ours, play) in contenders.items():
                before = ours.cpu_seconds()
                moves, received = uvloop.run(with_receiver(port, ours, play, 50))
                costs[name].append((ours.cpu_seconds() - before) / moves)
                sent[name] = received / moves
    least = costs["no app and no timer"]
    for name, own in costs.items():
        against = ratio([cost / base for cost, base in zip(own, least, strict=True)])
        remark = f"{against}; {sent[name]:.2f} webhooks a move"
        row(f"CPU for a move with {name}", f"{1e6 * median(own):.0f} µs", remark)


PARTS = lists, app_moves
