"""One Redis server, reached over a few of redis-py's connections.

Commands are sent on the connections, and not through redis-py's clients, for two reasons. Commands
from different requests can then share a round trip, and `WAIT` goes on its writes' own connection.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import hiredis
from redis import RedisError, ResponseError, exceptions
from redis.asyncio import Connection

from sevens_service.storage.batcher import Batcher
from sevens_service.storage.redis.url import new_connection

Command: TypeAlias = tuple[bytes | str | int, ...]
Reply: TypeAlias = Any
"""What Redis answered, or the `RedisError` that stands for it."""

CONNECTIONS = 8
"""For plain commands. As many again are for writes that wait for replicas."""
REPLICA_WAIT_MS = 1000
TIMEOUTS = {"socket_connect_timeout": 1.0, "socket_timeout": 1.5}
"""The defaults, which a URL's options override."""
FIXED_OPTIONS = {"protocol": 2, "decode_responses": False, "driver_info": None}


def pack(commands: Sequence[Any]) -> list[bytes]:
    """Commands in Redis's protocol, ready to send in one write."""
    return [b"".join(map(hiredis.pack_command, commands))]


class Node:
    """A server. It sends each command once, and never again by itself."""

    def __init__(self, options: dict[str, Any], replicas: int) -> None:
        self._timeouts = TIMEOUTS | {name: options[name] for name in TIMEOUTS if name in options}
        # One time-out covers a whole round trip, which is cheaper than redis-py's for each reply.
        self._options = options | dict.fromkeys(TIMEOUTS) | FIXED_OPTIONS
        self._replicas = replicas
        self._idle: list[Connection] = []
        self._generation = 0
        self.demotions = 0
        """How often this address has turned out not to be the primary."""
        self.commands: Batcher[Command, Reply] = Batcher(self._exchange, CONNECTIONS)
        self.writes = Batcher(self._exchange_and_wait, CONNECTIONS) if replicas else self.commands
        """For commands that succeed only once the replicas have them."""

    def new_connection(self) -> Connection:
        """A connection of the caller's own."""
        return new_connection(self._options)

    async def demote(self) -> None:
        """Close every connection. New ones look the address up again, and may find the primary."""
        self.demotions += 1
        await self.disconnect()

    async def disconnect(self) -> None:
        """Close the idle connections now, and the others when their replies have come."""
        idle, self._idle = self._idle, []
        self._generation += 1
        for connection in idle:
            await connection.disconnect(nowait=True)

    async def _exchange(self, commands: list[Command], blocks_for: float = 0) -> list[Reply]:
        """Send commands in one round trip. The server may hold them for so many seconds."""
        connection = self._idle.pop() if self._idle else self.new_connection()
        generation = self._generation
        replies: list[Reply] = []
        seconds = max(self._timeouts["socket_timeout"], 1.5 * blocks_for)
        if not await _is_open(connection):
            seconds += self._timeouts["socket_connect_timeout"]
        try:
            async with _Timeout(seconds):
                await connection.send_packed_command(pack(commands), check_health=False)
                for _ in commands:
                    try:
                        replies.append(await connection.read_response())
                    except ResponseError as error:
                        replies.append(error.with_traceback(None))
        except (RedisError, TimeoutError) as error:
            failure = error if isinstance(error, RedisError) else _timed_out(seconds)
            replies += [failure] * (len(commands) - len(replies))
            if isinstance(failure, exceptions.TimeoutError):
                self.commands.fail_queued(failure)
            await self.disconnect()  # What broke one connection has most likely broken them all.
        if generation == self._generation:
            self._idle.append(connection)
        else:
            await connection.disconnect(nowait=True)
        return replies

    async def _exchange_and_wait(self, commands: list[Command]) -> list[Reply]:
        wait = "WAIT", self._replicas, REPLICA_WAIT_MS
        *replies, confirmed = await self._exchange([*commands, wait], REPLICA_WAIT_MS / 1000)
        if isinstance(confirmed, int) and confirmed >= self._replicas:
            return replies
        failure = exceptions.TimeoutError(f"Fewer than {self._replicas} replicas confirmed")
        if isinstance(confirmed, int | exceptions.TimeoutError):
            self.writes.fail_queued(failure)
        return [reply if isinstance(reply, RedisError) else failure for reply in replies]


async def _is_open(connection: Connection) -> bool:
    """Close an idle connection that the server has closed, before a write on it is in doubt."""
    with suppress(RedisError):
        if connection.is_connected and not await connection.can_read():
            return True
    await connection.disconnect(nowait=True)
    return False


def _timed_out(seconds: float) -> RedisError:
    return exceptions.TimeoutError(f"No reply in {seconds:g} s")


class _Timeout:
    """`asyncio.timeout`, but it also lets the event loop take several turns before it expires.

    One long turn, as when thousands of requests arrive at once, must not pass for an outage.
    """

    TURNS = 10

    def __init__(self, seconds: float) -> None:
        self._step = seconds / self.TURNS
        self._timeout = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self._timeout.__aenter__()
        self._tick(self.TURNS)

    async def __aexit__(self, *error: Any) -> None:
        self._timer.cancel()
        await self._timeout.__aexit__(*error)

    def _tick(self, turns_left: int) -> None:
        if turns_left:
            self._timer = asyncio.get_running_loop().call_later(
                self._step, self._tick, turns_left - 1
            )
        else:
            self._timeout.reschedule(0)
