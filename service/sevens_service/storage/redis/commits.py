"""Commits games to Redis, and announces each commit on its game's channel."""

from collections.abc import Awaitable, Iterator, Sequence

import msgspec
from redis import RedisError, exceptions

from sevens_service.batcher import Batcher
from sevens_service.storage.errors import (
    Conflict,
    GameDamaged,
    StoreError,
    StoreFull,
    StoreUnavailable,
)
from sevens_service.storage.protocol import Change, Commit
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, send, store_error
from sevens_service.storage.redis.server import Reply
from sevens_service.storage.redis.topology import Topology

GAMES_PER_SCRIPT, ENTRIES_PER_SCRIPT = 50, 1000
"""Redis serves nobody else while a script runs, so a group of commits closes at either."""
ENTRIES_PER_MESSAGE = 100
"""A longer commit is announced with an empty message, as Redis drops a subscriber that lags."""

_encode_message = msgspec.msgpack.Encoder().encode
_decode_message = msgspec.msgpack.Decoder(tuple[int, bytes, list[bytes]]).decode


class Committer:
    """Commits that arrive together share a script, unless their keys may be on several shards."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._is_sharded = topology.is_sharded
        self._together = Batcher(self._send)

    def commit(self, commits: Sequence[Commit]) -> Awaitable[list[StoreError | None]]:
        """As `Store.commit`."""
        return self._send(commits, 1) if self._is_sharded else self._together.submit(commits)

    async def _send(
        self, commits: Sequence[Commit], per_script: int = GAMES_PER_SCRIPT, *, resent: bool = False
    ) -> list[StoreError | None]:
        groups = [*_groups(commits, per_script)]
        calls = [self._call(group, resent) for group in groups]
        await send(self._topology, calls, writes=True)
        results: list[StoreError | None] = []
        for group, call in zip(groups, calls, strict=True):
            if isinstance(call.reply, list):
                results += [_result(verdict, call.resent) for verdict in call.reply]
            elif len(group) > 1 and isinstance(call.reply, exceptions.ClusterCrossSlotError):
                self._is_sharded = True  # Some managed services shard behind one address.
                results += await self._send(group, 1, resent=call.resent)
            elif len(group) > 1 and isinstance(store_error(call.reply), GameDamaged):
                # The script stopped at the damaged game, and had stored those before it.
                results += await self._send(group, 1, resent=True)
            else:
                results += [_result(call.reply, call.resent)] * len(group)
        if self._topology.is_sharded:
            await announce_migrated(self._topology, calls)
        return results

    def _call(self, commits: Sequence[Commit], resent: bool) -> Call:
        keys: list[bytes] = []
        arguments = [self._topology.publish]
        database = self._topology.url.database
        for game_id, before, state, entries, receipt, ttl in commits:
            is_sent_whole = before and len(entries) <= ENTRIES_PER_MESSAGE
            message = _encode_message((database, state, entries)) if is_sent_whole else b""
            keys += scripts.keys_of(game_id)
            key, remembered = receipt or (b"", b"")
            arguments += b"%d" % len(entries), b"%d" % ttl, before or b"", state
            arguments += key, remembered, message, *entries
        command = b"EVALSHA", scripts.COMMIT, b"%d" % len(keys), *keys, *arguments
        return Call(keys[0], command, resent=resent)


def read_message(message: bytes, database: int) -> Change | None:
    """The commit in a message, if it has one for this database. All databases share channels."""
    try:
        its_database, state, entries = _decode_message(message)
    except msgspec.DecodeError:
        return None
    return Change(state, entries) if its_database == database else None


async def announce_migrated(topology: Topology, calls: Sequence[Call]) -> None:
    """Wake the subscribers of games that have left their shard ahead of their slot."""
    if keys := [call.key for call in calls if call.asking]:
        await send(topology, [Call(key, (topology.publish, key, b"")) for key in keys])


def _groups(commits: Sequence[Commit], size: int) -> Iterator[Sequence[Commit]]:
    start = entries = 0
    for end, commit in enumerate(commits, start=1):
        entries += len(commit.entries)
        if end - start == size or entries >= ENTRIES_PER_SCRIPT or end == len(commits):
            yield commits[start:end]
            start, entries = end, 0


def _result(verdict: Reply, resent: bool) -> StoreError | None:
    """What the script's verdict on one game, or its error, means."""
    if verdict == scripts.WRITTEN:
        return None
    if isinstance(verdict, RedisError):
        error = store_error(verdict)
    else:
        error = StoreFull() if verdict == scripts.NEARLY_FULL else Conflict()
    if resent and isinstance(error, Conflict | StoreFull):
        # The first copy may have been applied and then built on. Trying again could double it.
        return StoreUnavailable("A reply was lost, and the write could not be repeated")
    return error
