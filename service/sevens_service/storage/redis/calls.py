"""Sends commands to their keys' servers, and again where the reply says that is safe."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from redis import RedisError, exceptions

from sevens_service.storage.errors import GameDamaged, StoreError, StoreFull, StoreUnavailable
from sevens_service.storage.redis.node import Command, Node, Reply
from sevens_service.storage.redis.scripts import SOURCES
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
    redirect: Node | None = None
    """The server that a cluster has sent it to."""
    asking: bool = False
    """Whether that server is still importing the key's slot."""
    found_replica: bool = False
    """Whether it has been refused by a primary that had become a replica."""


async def send(topology: Topology, calls: Sequence[Call], *, writes: bool = False) -> None:
    """Fill in each call's reply. `writes` succeed only once the replicas have confirmed them."""
    give_up = time.monotonic() + RETRY_SECONDS
    while calls:
        by_node: dict[Node | None, list[Call]] = {}
        for call in calls:
            by_node.setdefault(call.redirect or topology.node_for(call.key), []).append(call)
        rounds = [_send_to(topology, node, group, writes) for node, group in by_node.items()]
        if len(rounds) == 1:
            calls = await rounds[0]
        else:
            calls = [call for again in await asyncio.gather(*rounds) for call in again]
        if calls and time.monotonic() > give_up:
            return


def store_error(error: RedisError) -> StoreError:
    """What a failed call means to the service."""
    if isinstance(error, exceptions.OutOfMemoryError) or "OOM command" in str(error):
        return StoreFull()
    return GameDamaged() if "WRONGTYPE" in str(error) else StoreUnavailable(error)


async def _send_to(
    topology: Topology, node: Node | None, calls: list[Call], writes: bool
) -> list[Call]:
    """One round trip. Returns the calls to send again."""
    if node is None:
        await asyncio.wait([topology.refresh()], timeout=RETRY_SECONDS)
        for call in calls:
            call.reply = topology.failure
        return [call for call in calls if topology.node_for(call.key)]

    commands: list[Command] = []
    for call in calls:
        if call.asking:
            commands.append(("ASKING",))
        commands.append(call.command)
    replies = iter(await (node.writes if writes else node.commands).submit(commands))
    failed = []
    for call in calls:
        if call.asking:
            next(replies)
        call.reply = next(replies)
        if isinstance(call.reply, RedisError):
            failed.append(call)
    return await _prepare_retries(topology, node, failed) if failed else failed


async def _prepare_retries(topology: Topology, node: Node, failed: list[Call]) -> list[Call]:
    errors = {type(call.reply) for call in failed}
    if errors - {exceptions.NoScriptError, exceptions.OutOfMemoryError, exceptions.ResponseError}:
        refreshed = topology.refresh()
        if exceptions.ReadOnlyError in errors:
            await node.demote()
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
        call.command = "EVAL", SOURCES[digest], *arguments
        return True
    call.redirect, call.asking = None, False
    match error:
        case exceptions.AskError() if topology.is_sharded:
            host = error.host or topology.url.addresses[0][0]
            call.redirect = topology.node_at((host, error.port))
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
