"""Sends commands to their keys' servers, and again where the reply says that is safe."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from redis import RedisError, exceptions

from sevens_service.storage.errors import GameDamaged, StoreError, StoreFull, StoreUnavailable
from sevens_service.storage.redis.scripts import SOURCES
from sevens_service.storage.redis.server import Command, RedisServer, Reply
from sevens_service.storage.redis.topology import Topology

RETRY_SECONDS = 2.0
"""No retry starts later than this. With its time-outs, a call then takes under 5 s."""
MIGRATION_PAUSE_SECONDS = 0.02


@dataclass(slots=True)
class Call:
    """A command in progress. It must be idempotent, since a broken connection resends it."""

    key: bytes
    command: Command
    reply: Reply = None
    resent: bool = False
    """Whether an earlier copy may have run too."""
    redirect: RedisServer | None = None
    """The server that a cluster has sent it to."""
    asking: bool = False
    """Whether that server is still importing the key's slot."""
    found_replica: bool = False
    """Whether it has been refused by a primary that had become a replica."""


def script_call(digest: bytes, keys: Sequence[bytes], *arguments: bytes | str | int) -> Call:
    """A call of one of the scripts."""
    return Call(keys[0], (b"EVALSHA", digest, len(keys), *keys, *arguments))


async def send(topology: Topology, calls: Sequence[Call], *, writes: bool = False) -> None:
    """Fill in each call's reply. `writes` succeed only once the replicas have confirmed them."""
    give_up = time.monotonic() + RETRY_SECONDS
    while calls and time.monotonic() < give_up:
        by_server: dict[RedisServer | None, list[Call]] = {}
        for call in calls:
            by_server.setdefault(call.redirect or topology.server_for(call.key), []).append(call)
        trips = [_send_to(topology, server, some, writes) for server, some in by_server.items()]
        if len(trips) == 1:
            calls = await trips[0]
        else:
            calls = [call for again in await asyncio.gather(*trips) for call in again]


async def ask(topology: Topology, *calls: Call, writes: bool = False) -> list[Reply]:
    """Send calls, and return their replies. Raises a `StoreError` if any has failed."""
    await send(topology, calls, writes=writes)
    for call in calls:
        if isinstance(call.reply, RedisError):
            raise store_error(call.reply)
    return [call.reply for call in calls]


def store_error(error: RedisError) -> StoreError:
    """What a failed call means to the service."""
    if isinstance(error, exceptions.OutOfMemoryError):
        return StoreFull()
    return GameDamaged() if "WRONGTYPE" in str(error) else StoreUnavailable(error)


async def _send_to(
    topology: Topology, server: RedisServer | None, calls: list[Call], writes: bool
) -> list[Call]:
    """One round trip. Returns the calls to send again."""
    if server is None:
        await asyncio.wait([topology.refresh()], timeout=RETRY_SECONDS)
        for call in calls:
            call.reply = topology.failure
        return [call for call in calls if topology.server_for(call.key)]

    commands: list[Command] = []
    for call in calls:
        commands += (("ASKING",), _with_one_key(call.command)) if call.asking else (call.command,)
    replies = iter(await (server.writes if writes else server.commands).submit(commands))
    failed = []
    for call in calls:
        if call.asking:
            next(replies)
        call.reply = next(replies)
        if isinstance(call.reply, RedisError):
            failed.append(call)
    return await _prepare_retries(topology, server, failed) if failed else failed


def _with_one_key(command: Command) -> Command:
    """A script's command, declaring only its first key, from which the script derives the rest.

    A server that is importing a slot refuses a command with several keys if any does not exist.
    The slot's owner has just said that it has none of them, so they can only be here.
    """
    if command[0] not in (b"EVALSHA", b"EVAL"):
        return command
    name, script, key_count, *rest = command
    return name, script, 1, rest[0], *rest[int(key_count) :]


async def _prepare_retries(
    topology: Topology, server: RedisServer, failed: list[Call]
) -> list[Call]:
    errors = {type(call.reply) for call in failed}
    if errors - {exceptions.NoScriptError, exceptions.OutOfMemoryError, exceptions.ResponseError}:
        refreshed = topology.refresh()
        if exceptions.ReadOnlyError in errors:
            await server.demote()
            await asyncio.wait([refreshed], timeout=RETRY_SECONDS)
    if exceptions.TryAgainError in errors:
        await asyncio.sleep(MIGRATION_PAUSE_SECONDS)
    return [call for call in failed if _prepare_retry(topology, call)]


def _prepare_retry(topology: Topology, call: Call) -> bool:
    """Prepare a failed call to be sent again, and say whether it should be."""
    error = call.reply
    if isinstance(error, exceptions.NoScriptError):
        _, digest, *arguments = call.command
        assert isinstance(digest, bytes)
        call.command = b"EVAL", SOURCES[digest], *arguments
        return True
    call.redirect, call.asking = None, False
    match error:
        case exceptions.AskError() if topology.is_sharded:
            host = error.host or topology.url.addresses[0][0]
            call.redirect = topology.server_at((host, error.port))
            call.asking = not isinstance(error, exceptions.MovedError)
        case exceptions.TryAgainError():
            pass
        case exceptions.ReadOnlyError() if not call.found_replica:
            call.found_replica = True
        case exceptions.ConnectionError() if not call.resent:
            call.resent = True
        case _:
            return False
    return True
