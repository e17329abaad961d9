"""One Redis server, spoken to over a fixed number of redis-py's connections.

redis-py's clients are left out. They cost more for a command than the rest of a move, and
some resend a command whose reply was lost without saying so, which can apply a move twice.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import hiredis
from redis import Connection, RedisError, ResponseError, exceptions

from sevens_service.storage.pool import Pool

Command: TypeAlias = tuple[bytes | str | int, ...]
Reply: TypeAlias = Any
"""What Redis answered, or the `RedisError` that stands for it."""

CONNECTIONS = 16

_DEFAULTS = {"socket_connect_timeout": 1.0, "socket_timeout": 1.5, "socket_keepalive": True}
_FIXED = {"protocol": 2, "decode_responses": False, "driver_info": None}


def pack(commands: Sequence[Any]) -> list[bytes]:
    """Commands in Redis's protocol, ready to send in one write."""
    return [b"".join(map(hiredis.pack_command, commands))]


class Node:
    """Sends commands once, and never again by itself."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = {**_DEFAULTS, **options, **_FIXED}
        self._kind = self._options.pop("connection_class", Connection)
        if "path" in options:
            del self._options["socket_keepalive"]
        self._pool = Pool(self.new_connection() for _ in range(CONNECTIONS))

    def new_connection(self) -> Connection:
        """A connection, which connects when it is first used."""
        connection: Connection = self._kind(**self._options)
        return connection

    def exchange(self, commands: Sequence[Command]) -> list[Reply]:
        """Send commands in one round trip."""
        connection = self._pool.take()
        if connection is None:
            return [not_answering()] * len(commands)
        replies: list[Reply] = []
        try:
            connection.send_packed_command(pack(commands), check_health=False)
            for _ in commands:
                try:
                    replies.append(connection.read_response())
                except ResponseError as error:
                    replies.append(error)
        except RedisError as error:
            replies += [error] * (len(commands) - len(replies))
            if isinstance(error, exceptions.TimeoutError):
                self._pool.note_stall()
            connection.disconnect()
            self.disconnect()  # What broke one connection has most likely broken them all.
        finally:
            self._pool.give_back(connection)
        return replies

    def disconnect(self) -> None:
        """Close the idle connections. Each opens again when it is needed."""
        for connection in self._pool.take_idle():
            connection.disconnect()
            self._pool.give_back(connection)


def not_answering() -> RedisError:
    """The reply to a command that was not sent, because others before it had timed out."""
    return exceptions.TimeoutError("Not sent, after a time-out")
