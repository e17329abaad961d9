"""Commits games to Redis: several with each script, unless their keys may be on several shards."""

from collections.abc import Iterator, Sequence

from redis import RedisError, exceptions

from sevens_service.storage.errors import GameDamaged, StoreError, StoreUnavailable
from sevens_service.storage.protocol import Commit
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.calls import Call, send, store_error
from sevens_service.storage.redis.changes import encode_change
from sevens_service.storage.redis.topology import Topology

GAMES_A_SCRIPT, ENTRIES_A_SCRIPT = 50, 1000
"""Redis serves nobody else while a script runs, so a group closes at either."""


class Committer:
    """Gives each commit its own result, whether or not it shared a script."""

    def __init__(self, topology: Topology, publish: bytes) -> None:
        self._topology = topology
        self._publish = publish
        self._is_sharded = topology.is_sharded

    async def commit(self, commits: Sequence[Commit]) -> list[bool | StoreError]:
        """As `Store.commit`."""
        if self._is_sharded or len(commits) == 1:
            return await self._commit_singly(commits)
        groups = list(_groups(commits))
        calls = [*map(self._call, groups)]
        await send(self._topology, calls, writes=True)
        results: list[bool | StoreError] = []
        for group, call in zip(groups, calls, strict=True):
            if isinstance(call.reply, list):
                results += [written == 1 or _not_written(call) for written in call.reply]
            elif isinstance(call.reply, exceptions.ClusterCrossSlotError):
                self._is_sharded = True  # Some managed services shard behind one address.
                results += await self._commit_singly(group, resent=call.resent)
            elif isinstance(store_error(call.reply), GameDamaged):
                # The script stopped at the damaged game, and had stored those before it.
                results += await self._commit_singly(group, resent=True)
            else:
                results += [_not_written(call)] * len(group)
        return results

    async def _commit_singly(
        self, commits: Sequence[Commit], *, resent: bool = False
    ) -> list[bool | StoreError]:
        calls = [self._call([commit], resent) for commit in commits]
        await send(self._topology, calls, writes=True)
        return [call.reply == [1] or _not_written(call) for call in calls]

    def _call(self, commits: Sequence[Commit], resent: bool = False) -> Call:
        keys: list[bytes] = []
        arguments = [self._publish]
        for commit in commits:
            game_id, before, state, entries, receipt, ttl = commit
            keys += scripts.keys_of(game_id)
            arguments += b"%d" % len(entries), b"%d" % ttl, before or b"", state
            arguments += receipt or (b"", b"")
            arguments.append(encode_change(commit, self._topology.url.database))
            arguments += entries
        command = b"EVALSHA", scripts.COMMIT, b"%d" % len(keys), *keys, *arguments
        return Call(keys[0], command, resent=resent)


def _groups(commits: Sequence[Commit]) -> Iterator[Sequence[Commit]]:
    start = entries = 0
    for end, commit in enumerate(commits, start=1):
        entries += len(commit.entries)
        if end - start == GAMES_A_SCRIPT or entries >= ENTRIES_A_SCRIPT or end == len(commits):
            yield commits[start:end]
            start, entries = end, 0


def _not_written(call: Call) -> bool | StoreError:
    """False for a conflict, and otherwise the error."""
    error = store_error(call.reply) if isinstance(call.reply, RedisError) else None
    if call.resent and not isinstance(error, GameDamaged):
        # The first copy may have been applied and then built on. Trying again could double it.
        return StoreUnavailable(
            call.reply if error else "A reply was lost, and another write came between"
        )
    return error or False
