"""Gets each command to its server, and follows the replies that say it was not carried out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from redis import RedisError, exceptions

from sevens_service.storage.redis.node import Command, Node, Reply, not_answering
from sevens_service.storage.redis.scripts import SOURCES
from sevens_service.storage.redis.topology import Cluster, Server

PATIENCE_SECONDS = 2.0
"""After a failure, no round trip starts later than this. With its time-outs, that is under 5 s."""
REPLICA_WAIT_MS = 1000
MIGRATION_PAUSE_SECONDS = 0.02


@dataclass(slots=True)
class Call:
    """A command on its way. It must be safe to repeat, as it is if its connection breaks."""

    key: bytes
    command: Command
    reply: Reply = None
    resent: bool = False
    """Whether an earlier copy may have run too."""
    asking: Node | None = None
    """The server that is taking over the key's slot, and already has the key."""


def run(topology: Server, calls: Sequence[Call], replicas: int = 0) -> None:
    """Fill in the replies, confirmed by so many replicas, in a round trip to each server."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        by_node: dict[Node, list[Call]] = {}
        for call in calls:
            by_node.setdefault(call.asking or topology.node_for(call.key), []).append(call)
        stalled = False
        for node, its_calls in by_node.items():
            if stalled and time.monotonic() > deadline:
                for call in its_calls:
                    call.reply = not_answering()
            else:
                _exchange(node, its_calls, replicas)
                stalled |= isinstance(its_calls[-1].reply, exceptions.TimeoutError)

        calls = [
            c for c in calls if isinstance(c.reply, RedisError) and _prepare_retry(topology, c)
        ]
        if not calls or time.monotonic() > deadline:
            return
        if any(isinstance(call.reply, exceptions.TryAgainError) for call in calls):
            time.sleep(MIGRATION_PAUSE_SECONDS)


def _exchange(node: Node, calls: list[Call], replicas: int) -> None:
    commands: list[Command] = []
    for call in calls:
        if call.asking:
            commands.append(("ASKING",))
        commands.append(call.command)
    if replicas:
        commands.append(("WAIT", replicas, REPLICA_WAIT_MS))

    replies = iter(node.exchange(commands))
    for call in calls:
        if call.asking:
            next(replies)
        call.reply = next(replies)

    if replicas and not (isinstance(confirmed := next(replies), int) and confirmed >= replicas):
        for call in calls:
            if not isinstance(call.reply, RedisError):
                call.reply = exceptions.TimeoutError(f"Fewer than {replicas} replicas confirmed")


def _prepare_retry(topology: Server, call: Call) -> bool:
    """Prepare a failed call to be sent again, and say whether it should be."""
    error, asked = call.reply, call.asking
    call.asking = None
    match error:
        case exceptions.NoScriptError():
            _, digest, *arguments = call.command
            assert isinstance(digest, bytes)
            call.command, call.asking = ("EVAL", SOURCES[digest], *arguments), asked
            return True
        case exceptions.MovedError() if isinstance(topology, Cluster):
            topology.moved(error.slot_id, error.host, error.port)
            return True
        case exceptions.AskError() if isinstance(topology, Cluster):
            call.asking = topology.node_at(error.host, error.port)
            return True
        case exceptions.TryAgainError():
            return True
        case exceptions.ReadOnlyError():
            # A primary has become a replica. A new connection looks its name up again.
            topology.node_for(call.key).disconnect()
        case exceptions.ConnectionError() if not call.resent:
            # An idle connection is often dead, and a new one works.
            topology.refresh_slots()
            call.resent = True
            return True
    topology.refresh_slots()
    return False
