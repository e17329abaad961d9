"""Reads and writes in bulk, as Redis commands."""

import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from itertools import chain

from redis import RedisError

from sevens_engine.events import Millis
from sevens_service.clock import system_clock
from sevens_service.storage.errors import GameDamaged, StoreFull, StoreUnavailable
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, ask, script_call, send, store_error
from sevens_service.storage.redis.commits import announce_migrated
from sevens_service.storage.redis.indexes import (
    ENQUEUE,
    REGISTERS,
    list_key,
    on_queue,
    queue_keys,
    shard_of,
)
from sevens_service.storage.redis.scripts import keys_of, script
from sevens_service.storage.redis.server import Reply
from sevens_service.storage.redis.topology import Topology
from sevens_service.storage.transfer import (
    GAMES_PER_READ,
    REGISTERS_PER_READ,
    NewTask,
    Register,
    WholeGame,
)

KEYS_PER_SCAN = 1000
WRITES_PER_TRIP = 250
"""Few enough to be well within a round trip's time-out."""
PERSISTED_MILLIS = 10 * 365 * 86_400_000
"""How long a key with no expiry is said to last, as after an operator's PERSIST."""

READ_GAME = script("""
local state = redis.call('GET', KEYS[1])
if not state then return false end
local log = redis.call('LRANGE', KEYS[1] .. ':log', 0, -1)
return {state, redis.call('PTTL', KEYS[1]), log, redis.call('HGETALL', KEYS[1] .. ':keys')}
""")

READ_REGISTER = script("return {redis.call('GET', KEYS[1]), redis.call('PTTL', KEYS[1])}")


class RedisTransfer:
    """`Transfer`, by a scan of each shard's keys."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology

    async def games(self) -> AsyncIterator[list[WholeGame]]:
        async for keys in self._scan(b"sevens:{*}", GAMES_PER_READ):
            game_ids = [key[8:-1].decode(errors="replace") for key in keys]
            calls = [script_call(READ_GAME, keys_of(game_id)) for game_id in game_ids]
            await send(self._topology, calls)
            yield [*filter(None, map(_game_in, game_ids, calls))]

    async def registers(self) -> AsyncIterator[list[Register]]:
        async for keys in self._scan(REGISTERS + b"*", REGISTERS_PER_READ):
            found = await ask(self._topology, *(script_call(READ_REGISTER, [key]) for key in keys))
            yield [
                Register(key.removeprefix(REGISTERS).decode(), value.decode(), _expiry(left))
                for key, (value, left) in zip(keys, found, strict=True)
                if value
            ]

    async def queued(self, queue: str, game_ids: Sequence[str]) -> set[str]:
        by_key = defaultdict[bytes, list[str]](list)
        for game_id in game_ids:
            by_key[queue_keys(queue, shard_of(game_id))[0]].append(game_id)
        calls = (Call(key, ("ZMSCORE", key, *some)) for key, some in by_key.items())
        times = chain(*await ask(self._topology, *calls))
        return {each for each, due in zip(chain(*by_key.values()), times, strict=True) if due}

    async def states(self, game_ids: Sequence[str]) -> dict[str, bytes]:
        calls = [Call(key, ("GET", key)) for key in map(scripts.state_key, game_ids)]
        await send(self._topology, calls)
        return {
            game_id: b"" if _is_damaged(call) else call.reply
            for game_id, call in zip(game_ids, calls, strict=True)
            if call.reply is not None
        }

    async def put(
        self, games: Sequence[WholeGame], before: Mapping[str, bytes], now: Millis
    ) -> set[str]:
        calls = [
            script_call(
                scripts.PUT,
                keys_of(game_id),
                self._topology.publish,
                max(expires_at - now, 1),
                before.get(game_id, b""),
                state,
                len(log),
                *log,
                *chain.from_iterable(receipts),
            )
            for game_id, expires_at, state, log, receipts in games
        ]
        verdicts = await self._write(calls)
        await announce_migrated(self._topology, calls)
        if scripts.NEARLY_FULL in verdicts:
            raise StoreFull
        return {game.id for game, verdict in zip(games, verdicts, strict=True) if not verdict}

    async def add_to_lists(self, entries: Sequence[tuple[str, str]]) -> None:
        by_key = defaultdict[bytes, list[str]](list)
        for name, entry in entries:
            by_key[list_key(name, shard_of(entry))] += "0", entry
        await self._write([Call(key, ("ZADD", key, *members)) for key, members in by_key.items()])

    async def enqueue(self, tasks: Sequence[NewTask], now: Millis) -> None:
        serial = secrets.token_hex(6)
        await self._write(
            [
                on_queue(
                    ENQUEUE, queue, shard_of(game_id), game_id, due, version, now, serial, notes
                )
                for queue, game_id, due, version, notes in tasks
            ]
        )

    async def _write(self, calls: Sequence[Call]) -> list[Reply]:
        replies = []
        for start in range(0, len(calls), WRITES_PER_TRIP):
            some = calls[start : start + WRITES_PER_TRIP]
            replies += await ask(self._topology, *some, writes=True)
        return replies

    async def _scan(self, pattern: bytes, most: int) -> AsyncIterator[list[bytes]]:
        """The keys that match, in lists of up to `most`."""
        topology = self._topology
        await topology.refresh()
        route_keys = [b"{%b}" % shard.encode() for shard in topology.shards()]
        primaries = [*map(topology.server_for, route_keys)]
        for route_key, primary in zip(route_keys, primaries, strict=True):
            cursor, keys = b"", list[bytes]()
            while cursor != b"0":
                command = "SCAN", cursor or b"0", "MATCH", pattern, "COUNT", KEYS_PER_SCAN
                [(cursor, found)] = await ask(topology, call := Call(route_key, command))
                # A cursor means nothing to another server, or to one that has restarted.
                if call.resent or topology.server_for(route_key) is not primary:
                    raise StoreUnavailable("Redis restarted or failed over while it was being read")
                keys += found
                while len(keys) >= most or (keys and cursor == b"0"):
                    yield keys[:most]
                    del keys[:most]


def _is_damaged(call: Call) -> bool:
    """Whether a read met a key of the wrong type. Raises any other error."""
    if not isinstance(call.reply, RedisError):
        return False
    if not isinstance(error := store_error(call.reply), GameDamaged):
        raise error
    return True


def _game_in(game_id: str, call: Call) -> WholeGame | None:
    if _is_damaged(call):
        return WholeGame(game_id, 0, b"", [], [])
    if not call.reply:
        return None
    # A cluster pads the log with an empty entry, and the receipts with an empty field.
    state, left, log, words = call.reply
    receipts = [pair for pair in zip(words[::2], words[1::2], strict=True) if pair[0]]
    return WholeGame(game_id, _expiry(left), state, [*filter(None, log)], receipts)


def _expiry(millis_left: int) -> Millis:
    return system_clock() + (millis_left if millis_left >= 0 else PERSISTED_MILLIS)
