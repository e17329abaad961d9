"""One Redis server, reached over a few of redis-py's connections.

Commands are sent on the connections, and not through redis-py's clients, for three reasons. Those
clients resend a command without saying so, commands from different requests can share a round
trip, and `WAIT` must go on its writes' own connection.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import hiredis
from redis import RedisError, ResponseError, exceptions
from redis.asyncio import Connection

from sevens_service.batcher import Batcher
from sevens_service.storage.redis.replicas import LinkedReplicas
from sevens_service.storage.redis.url import new_connection

Command: TypeAlias = tuple[bytes | str | int, ...]
Reply: TypeAlias = Any
"""What Redis answered, or the `RedisError` that stands for it."""

CONNECTIONS = 8
"""For plain commands. As many again are for writes that wait for replicas."""
REPLICA_WAIT_MS = 1000
TIMEOUTS = {"socket_connect_timeout": 1.0, "socket_timeout": 1.5}
"""The defaults, which a URL's options override."""
TIMEOUT_STEPS = 10
FIXED_OPTIONS = {"protocol": 2, "decode_responses": False, "driver_info": None}


def pack(commands: Sequence[Any]) -> list[bytes]:
    """Commands in Redis's protocol, ready to send in one write."""
    return [b"".join(map(hiredis.pack_command, commands))]


class RedisServer:
    """A server. It sends each command once, and never again by itself.

    A write waits for `replicas` replicas, or with None, for those that are linked. When one of
    those is lost, `is_primary` is asked whether that was a failover.
    """

    def __init__(
        self,
        options: dict[str, Any],
        replicas: int | None,
        is_primary: Callable[["RedisServer"], Awaitable[bool]],
    ) -> None:
        self._timeouts = TIMEOUTS | {name: options[name] for name in TIMEOUTS if name in options}
        # One time-out covers a whole round trip, which is cheaper than redis-py's for each reply.
        self._options = options | dict.fromkeys(TIMEOUTS) | FIXED_OPTIONS
        self._required = replicas
        self._linked = LinkedReplicas()
        self._last_confirmed = 1
        self._is_primary = is_primary
        self._idle: list[Connection] = []
        self._generation = 0
        self.demotions = 0
        """How often this address has turned out not to be the primary."""
        self.commands: Batcher[Command, Reply] = Batcher(self._round_trip, CONNECTIONS)
        self._confirmed: Batcher[Command, Reply] = Batcher(self._write, CONNECTIONS)

    @property
    def writes(self) -> Batcher[Command, Reply]:
        """For commands that succeed only once the replicas have them."""
        linked = self._linked
        has_none = not (linked.is_stale or linked.count or self._last_confirmed)
        is_plain = has_none if self._required is None else not self._required
        return self.commands if is_plain else self._confirmed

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

    async def _write(self, commands: list[Command]) -> list[Reply]:
        if self._required is None and self._linked.is_stale:
            [info] = await self._round_trip([("INFO", "replication")])
            if isinstance(info, exceptions.ConnectionError | exceptions.TimeoutError):
                return [info] * len(commands)
            self._linked.recount(info if isinstance(info, bytes) else b"")
        if wanted := self._required or self._linked.count:
            wait = "WAIT", wanted, REPLICA_WAIT_MS
            *replies, confirmed = await self._round_trip([*commands, wait], REPLICA_WAIT_MS / 1000)
        else:
            replies, confirmed = await self._round_trip(commands), 0
        if isinstance(confirmed, int) and await self._are_enough(min(confirmed, wanted), wanted):
            return replies
        failure = exceptions.TimeoutError("Too few replicas confirmed")
        if isinstance(confirmed, int):
            self._confirmed.fail_queued(failure)
        return [reply if isinstance(reply, RedisError) else failure for reply in replies]

    async def _are_enough(self, confirmed: int, wanted: int) -> bool:
        """Whether a write that so many replicas have confirmed may be acknowledged."""
        if self._required:
            return confirmed == wanted
        if confirmed < max(wanted, self._last_confirmed) and not await self._is_primary(self):
            return False
        if confirmed < wanted and confirmed < self._linked.count:
            logging.getLogger(__name__).warning("A Redis replica is late. Writes go on without it.")
            self._linked.leave_behind(confirmed)
        self._last_confirmed = confirmed
        return True

    async def _round_trip(self, commands: list[Command], blocks_for: float = 0) -> list[Reply]:
        """Send commands, and read their replies. The server may hold them for so many seconds."""
        connection = self._idle.pop() if self._idle else self.new_connection()
        generation = self._generation
        replies: list[Reply] = []
        seconds = max(self._timeouts["socket_timeout"], 1.5 * blocks_for)
        if not await _is_open(connection):
            seconds += self._timeouts["socket_connect_timeout"]
        try:
            async with asyncio.timeout(None) as timeout:
                countdown = _Countdown(timeout, seconds)
                await connection.send_packed_command(pack(commands), check_health=False)
                for _ in commands:
                    try:
                        replies.append(await connection.read_response())
                    except ResponseError as error:
                        replies.append(error.with_traceback(None))
        except RedisError as error:
            failure = error
        except TimeoutError:
            failure = exceptions.TimeoutError(f"No reply in {seconds:g} s")
            self.commands.fail_queued(failure)
            self._confirmed.fail_queued(failure)
        finally:
            countdown.timer.cancel()
        if missing := len(commands) - len(replies):
            replies += [failure] * missing
            await self.disconnect()  # What broke one connection has most likely broken them all.
        if generation == self._generation:
            self._idle.append(connection)
        else:
            await connection.disconnect(nowait=True)
        return replies


async def _is_open(connection: Connection) -> bool:
    """Close an idle connection that the server has closed, before a write on it is in doubt."""
    with suppress(RedisError):
        if connection.is_connected and not await connection.can_read():
            return True
    await connection.disconnect(nowait=True)
    return False


class _Countdown:
    """Expires a time-out in steps, each of which takes a turn of the event loop.

    So one long turn, as when thousands of requests arrive at once, does not pass for an outage.
    """

    def __init__(self, timeout: asyncio.Timeout, seconds: float) -> None:
        self._timeout = timeout
        self._step_seconds = seconds / TIMEOUT_STEPS
        self._step(TIMEOUT_STEPS)

    def _step(self, left: int) -> None:
        if left:
            loop = asyncio.get_running_loop()
            self.timer = loop.call_later(self._step_seconds, self._step, left - 1)
        else:
            self._timeout.reschedule(0)
