"""The repository: loads and commits games. The store below it knows only bytes."""

import asyncio
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from sevens_engine.events import Event, Millis
from sevens_service.games import codec, tokens
from sevens_service.games.game import Game
from sevens_service.games.indexing import ARCHIVING, Indexer, IndexUpdate, has_just_finished
from sevens_service.games.outages import Outages
from sevens_service.games.presence import Presence, new_connections
from sevens_service.problems import Problem, game_not_found
from sevens_service.scheduling import Scheduler
from sevens_service.storage import (
    Commit,
    Conflict,
    GameDamaged,
    Store,
    Stored,
    StoreError,
    StoreFull,
)
from sevens_service.telemetry.metrics import Metrics

CACHED_GAMES, CACHE_SECONDS = 10_000, 60
"""The cache is emptied at either. It cannot tell which of its games have ended elsewhere."""
EVENTS_PER_STEP = 100
COST_PER_GROUP = 2500
"""How much is committed with no turn for other work. An event costs 1."""
COST_OF_STATE, COST_OF_INDEXES = 20, 100

KEPT_FOR_ARCHIVE_SECONDS = 10 * 365 * 86_400


class Snapshot(Struct, frozen=True):
    """A game as it is stored. It is shared, so whoever changes the game changes a copy."""

    game: Game
    state: bytes
    receipt: bytes | None = None
    """The receipt for the idempotency key that was asked for."""
    is_cached: bool = False
    """Whether it came from the cache. It may then be stale, and only a commit can confirm it."""


class Write(Struct, frozen=True):
    """A changed game, ready to commit. Nobody may change it any further."""

    game: Game
    commit: Commit
    indexes: IndexUpdate | None
    connections: frozenset[str] = frozenset()
    """The connections that it adds to seats."""


class Repository:
    """All the games in a store, and a cache of the latest version of each seen here."""

    def __init__(
        self,
        store: Store,
        indexer: Indexer,
        outages: Outages,
        presence: Presence,
        scheduler: Scheduler,
        metrics: Metrics,
        ttl: int,
    ) -> None:
        self._store = store
        self._indexer = indexer
        self._outages = outages
        self._presence = presence
        self._scheduler = scheduler
        self._metrics = metrics
        self._ttl = ttl
        self._cache: dict[str, Snapshot] = {}
        self._cache_expires_at = 0.0

    # Reading

    def cached(self, game_id: str) -> Snapshot | None:
        """The version that this worker last read, heard of, or tried to commit."""
        return self._cache.get(game_id)

    async def load(self, game_id: str, key_digest: bytes | None = None) -> Snapshot:
        """A game, with the receipt for an idempotency key. Raises if it cannot be loaded."""
        [loaded] = await self.load_all([(game_id, key_digest)])
        if not isinstance(loaded, Snapshot):
            raise loaded
        return loaded

    async def find(self, game_id: str, key_digest: bytes | None = None) -> Snapshot | None:
        """As `load`, but None for a game that is missing."""
        [loaded] = await self.load_all([(game_id, key_digest)])
        if isinstance(loaded, StoreError):
            raise loaded
        return loaded if isinstance(loaded, Snapshot) else None

    async def load_all(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> list[Snapshot | Problem | StoreError]:
        """Many games in one round trip. Each that cannot be loaded has its error instead."""
        possible = [lookup for lookup in lookups if tokens.is_game_id(lookup[0])]
        found = dict(zip(possible, await self._store.load(possible), strict=True))
        loaded: list[Snapshot | Problem | StoreError] = []
        for lookup in lookups:
            if loaded:
                await self._scheduler.give_way()
            loaded.append(self._snapshot_of(lookup[0], found.get(lookup)))
        return loaded

    def decode(self, game_id: str, state: bytes) -> Game:
        """The game in a state that has just come from the store."""
        cached = self._cache.get(game_id)
        if cached and cached.state == state:
            return cached.game
        game = codec.decode_game(game_id, state)
        self._remember(game, state)
        return game

    async def read_log(self, game: Game, after: int, limit: int) -> list[Event]:
        """Up to `limit` of the events from number `after + 1` to the game's version."""
        entries = await self.read_entries(game.id, after, min(after + limit, game.version))
        events: list[Event] = []
        for start in range(0, len(entries), EVENTS_PER_STEP):
            await self._scheduler.give_way()
            step = entries[start : start + EVENTS_PER_STEP]
            events += codec.decode_events(game, after + start, step)
        return events

    async def read_entries(self, game_id: str, after: int, version: int) -> list[bytes]:
        """The log's stored entries, from number `after + 1` to a version that has been read."""
        count = version - after
        entries = await self._store.read_log(game_id, after, count) if count > 0 else []
        if len(entries) < count:
            await self.load(game_id)  # It may have been deleted just now.
            raise GameDamaged
        return entries

    # Writing

    def prepare(
        self,
        game: Game,
        before: Snapshot | None,
        receipt: tuple[bytes, bytes] | None,
        now: Millis,
    ) -> Write:
        """The write that replaces `before` with this game, or with none, that adds it."""
        entries = [codec.encode_event(game, event) for event in game.new_events]
        game.log_checksum = codec.extend_checksum(game.log_checksum, entries)
        if entries or not before:  # Who is connected is no change to the game.
            game.renew(now, self._ttl)
        earlier = before.game if before else None
        if game.app and self._indexer.has_archive and has_just_finished(game, earlier):
            game.pending_result = game.id
        state, ttl = codec.encode_game(game), _seconds_to_keep(game, now)
        # Cached already, since the store's notification of it may outrun the store's reply.
        self._remember(game, state)
        commit = Commit(game.id, before.state if before else None, state, entries, receipt, ttl)
        indexes = self._indexer.update_for(game, earlier)
        return Write(game, commit, indexes, new_connections(game, earlier))

    async def commit(self, write: Write) -> None:
        """A compare-and-set. Raises `Conflict` if another write came first."""
        [error] = await self._commit_group([write])
        if error:
            raise error

    async def commit_all(self, writes: Sequence[Write]) -> list[StoreError | None]:
        """Commit many games, in a few round trips. Returns each one's error, if any."""
        # No group waits for the one before, so a store that is down costs one time-out.
        committing = []
        for group in _groups(writes):
            committing.append(asyncio.create_task(self._commit_group(group)))
            await asyncio.sleep(0)
        return [error for errors in await asyncio.gather(*committing) for error in errors]

    async def delete(self, game: Game) -> None:
        """Remove a game, with its events and its receipts. Its result is still archived."""
        if not (game.app and self._indexer.has_archive):
            await self._store.delete(game.id)
        else:
            # It may finish at any moment, so only the version that was looked at is deleted.
            while latest := await self.find(game.id):
                if (game := latest.game).pending_result:
                    await self._copy_for_archive(game)
                with suppress(Conflict):
                    await self._store.delete(game.id, latest.state)
                    break
        self._cache.pop(game.id, None)
        await self._indexer.after_delete(game)

    async def release(self, archived: Game, now: Millis) -> None:
        """Let a game expire, now that its result is in the archive."""
        if archived.pending_result != archived.id:
            await self._store.delete(archived.id)
            return
        while (latest := await self.find(archived.id)) and latest.game.secret == archived.secret:
            game = latest.game.copy()
            game.pending_result = None
            state, ttl = codec.encode_game(game), _seconds_to_keep(game, now)
            [error] = await self._store.commit(
                [Commit(game.id, latest.state, state, (), None, ttl)]
            )
            if not error:
                return
            if not isinstance(error, Conflict):
                raise error

    async def _copy_for_archive(self, game: Game) -> None:
        """Store a game again, in no list, under an id that no caller can know."""
        copy = game.copy()
        copy.id = tokens.game_id(tokens.derive(game.secret, "deleted"))
        entries = await self.read_entries(game.id, 0, game.version)
        state = codec.encode_game(copy)
        commit = Commit(copy.id, None, state, entries, None, KEPT_FOR_ARCHIVE_SECONDS)
        indexes = IndexUpdate(copy, {ARCHIVING: copy.changed_at}, frozenset(), frozenset())
        error = await self._commit_with_indexes(Write(copy, commit, indexes))
        if error and not isinstance(error, Conflict):
            raise error

    async def _commit_group(self, writes: Sequence[Write]) -> Sequence[StoreError | None]:
        errors: Sequence[StoreError | None]
        if any(write.indexes for write in writes):
            errors = await asyncio.gather(*map(self._commit_with_indexes, writes))
        else:
            errors = await self._store.commit([write.commit for write in writes])
        stored: list[Event] = []
        for write, error in zip(writes, errors, strict=True):
            game, commit = write.game, write.commit
            # A failed write may have arrived.
            if write.connections and not isinstance(error, Conflict):
                self._presence.note_stored(game, write.connections)
            if not error:
                stored += game.new_events
                if commit.before is None:
                    self._metrics.games_started.inc()
            elif isinstance(error, Conflict):
                self._metrics.commit_conflicts.inc(commit.before is not None)
            elif commit.before is not None:
                self._outages.note_failure(game.id, error)
        self._metrics.count_events(stored)
        return errors

    async def _commit_with_indexes(self, write: Write) -> StoreError | None:
        if write.indexes and (error := await self._indexer.before_commit(write.indexes)):
            return error
        [error] = await self._store.commit([write.commit])
        if write.indexes and not error:
            await self._indexer.after_commit(write.indexes)
        elif isinstance(error, StoreFull) and write.commit.before is None:
            await self._indexer.after_delete(write.game)
        return error

    def _snapshot_of(
        self, game_id: str, stored: Stored | StoreError | None
    ) -> Snapshot | Problem | StoreError:
        if isinstance(stored, StoreError):
            self._outages.note_failure(game_id, stored)
            return stored
        if stored is None:
            return game_not_found()
        try:
            return Snapshot(self.decode(game_id, stored.state), *stored)
        except StoreError as unreadable:
            return unreadable

    def _remember(self, game: Game, state: bytes) -> None:
        if game.match.status == "finished" or len(game.new_events) > EVENTS_PER_STEP:
            self._cache.pop(game.id, None)
            return
        if len(self._cache) >= CACHED_GAMES or time.monotonic() > self._cache_expires_at:
            self._cache.clear()
            self._cache_expires_at = time.monotonic() + CACHE_SECONDS
        self._cache[game.id] = Snapshot(game, state, None, True)


def _seconds_to_keep(game: Game, now: Millis) -> int:
    if game.pending_result:
        return KEPT_FOR_ARCHIVE_SECONDS
    return max(math.ceil((game.expires_at - now) / 1000), 1)


def _groups(writes: Sequence[Write]) -> Iterator[Sequence[Write]]:
    start = cost = 0
    for end, write in enumerate(writes, start=1):
        cost += len(write.commit.entries) + COST_OF_STATE + COST_OF_INDEXES * bool(write.indexes)
        if cost >= COST_PER_GROUP or end == len(writes):
            yield writes[start:end]
            start, cost = end, 0
