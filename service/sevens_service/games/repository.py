"""The repository: loads games, runs commands on them, and commits the result.

A commit is a compare-and-set on the game's state. After a conflict the command starts again.
"""

import asyncio
import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sevens_engine.events import Event, Millis
from sevens_service.clock import Clock
from sevens_service.games import codec, tokens
from sevens_service.games.commands import Read
from sevens_service.games.game import Game
from sevens_service.games.idempotency import write_receipt
from sevens_service.games.indexing import NOT_INDEXED, Indexed, Indexer, IndexUpdate
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.games.state_cache import StateCache
from sevens_service.games.stepper import Stepper
from sevens_service.games.subscription import Observer, Subscription
from sevens_service.problems import Problem, game_not_found
from sevens_service.settings import Settings
from sevens_service.storage import (
    Commit,
    Conflict,
    GameDamaged,
    Store,
    Stored,
    StoreError,
    StoreFull,
    StoreUnavailable,
)
from sevens_service.telemetry.metrics import Metrics

ATTEMPTS = 64
"""Each conflict is someone else's success, so only a flood of writes to one game uses these up."""
BACKOFF_SECONDS = 0.002
"""After the first few conflicts, a retry waits up to this long for each of them."""
BATCH_SLICE_SECONDS = 0.01
"""How long a batch works before it commits what it has, which gives other requests a turn."""


@dataclass(slots=True)
class _Job:
    """A request in progress. It is done when it has a result."""

    request: GameRequest
    key: bytes | None
    stored: Stored | StoreError | None = None
    cached: bool = False
    """Whether `stored` came from the cache, so that only a commit can confirm it."""
    decoded: Game | None = None
    """The game in `stored`, if the cache had it."""
    cpu_seconds: float = 0
    result: Outcome | Failure | None = None


@dataclass(slots=True)
class _Write:
    """A game to commit, and what the indexes need first."""

    game: Game
    before: bytes | None
    receipt: tuple[bytes, bytes] | None
    update: IndexUpdate | None
    state: bytes = b""
    result: bool | StoreError = False
    observed: bool = False

    def encode(self) -> Commit:
        """Set `state`, and return all that the store is to write."""
        game = self.game
        self.state = codec.encode_game(game)
        entries = [codec.encode_event(game, event) for event in game.new_events]
        ttl = math.ceil((game.expires_at - game.changed_at) / 1000)
        return Commit(game.id, self.before, self.state, entries, self.receipt, ttl)


class Repository:
    """All the games in a store."""

    def __init__(self, store: Store, settings: Settings, metrics: Metrics, clock: Clock) -> None:
        self.clock = clock
        self._store = store
        self._ttl = settings.game_ttl
        self._batch_cpu = settings.timeouts.batch_cpu
        self._metrics = metrics
        self._cache = StateCache()
        self._stepper = Stepper()
        self.indexer = Indexer(store.indexes, settings.apps)
        self._subscriptions: dict[str, Subscription] = {}

    async def execute(self, request: GameRequest) -> Outcome:
        """Carry out a request, or raise the `Problem` or `StoreError` that stops it."""
        [result] = await self._run([self._job_for(request)])
        if not isinstance(result, Outcome):
            raise result
        if result.refusal:
            raise result.refusal
        return result

    async def execute_many(self, requests: Sequence[GameRequest]) -> list[Outcome | Failure]:
        """Carry out requests to different games, which share their round trips to the store."""
        return await self._run([self._job_for(request) for request in requests])

    def reuse(self, results: Iterable[Outcome | Failure]) -> None:
        """Keep these games for their next moves to change. The caller must not use them again."""
        for result in results:
            if isinstance(result, Outcome) and result.committed:
                self._cache.keep_decoded(result.game, result.committed)

    async def add(self, game: Game, receipt: tuple[bytes, bytes] | None = None) -> bool:
        """Store a new game, unless its id is taken. Its bots move first."""
        await self.start(game)
        [added] = await self.add_many([(game, receipt)])
        if isinstance(added, StoreError):
            raise added
        return added

    async def start(self, game: Game, on_search: Callable[[float], None] | None = None) -> None:
        """Take a new game's automatic steps. `on_search` is as for `Stepper.advance`."""
        await self._stepper.advance(game, game.created_at, on_search)

    async def add_many(
        self, started: Sequence[tuple[Game, tuple[bytes, bytes] | None]]
    ) -> list[bool | StoreError]:
        """Store new games after `start`, each with its receipt. False for an id that is taken."""
        now = self.clock()
        writes = [self._write_for(game, None, NOT_INDEXED, each, now) for game, each in started]
        await self._commit(writes)
        self._metrics.games_started.inc(sum(write.result is True for write in writes))
        return [write.result for write in writes]

    async def find_many(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        """`find` for many ids and keys. A failure is returned, and not raised."""
        return await self._store.load(lookups)

    async def find(self, game_id: str, key_digest: bytes | None = None) -> Stored | None:
        """A game's stored state, if it exists, with the receipt for an idempotency key."""
        [stored] = await self._store.load([(game_id, key_digest)])
        if isinstance(stored, StoreError):
            raise stored
        return stored

    async def peek(self, game_ids: Sequence[str]) -> list[Game | None]:
        """Games as they are stored, with no step taken. None for one that is gone or unreadable."""
        games: list[Game | None] = []
        loaded = await self._store.load([(game_id, None) for game_id in game_ids])
        for game_id, stored in zip(game_ids, loaded, strict=True):
            if isinstance(stored, StoreUnavailable):
                raise stored
            try:
                games.append(
                    codec.decode_game(game_id, stored.state) if isinstance(stored, Stored) else None
                )
            except StoreError:
                games.append(None)
        return games

    async def read_log(self, game: Game, after: int, limit: int) -> list[Event]:
        """Up to `limit` of the events from number `after + 1` to the game's version."""
        count = min(limit, game.version - after)
        if count <= 0:
            return []
        entries = await self._store.read_log(game.id, after, count)
        if len(entries) < count:
            await self.execute(GameRequest(game.id, None))  # It may have been deleted just now.
            raise GameDamaged
        return [codec.decode_event(game, *entry) for entry in enumerate(entries, start=after + 1)]

    async def delete(self, game: Game) -> None:
        """Remove a game, with its events and its receipts."""
        await self._store.delete(game.id)
        await self.indexer.after_delete(game, self.clock())

    async def count_creation(self, creator: bytes, seconds: int, games: int) -> tuple[int, int]:
        """Count new games. Returns the creator's count in this window, and its seconds left."""
        return await self._store.count(creator.hex(), seconds, games)

    def subscribe(self, game_id: str, observer: Observer) -> None:
        """Set a game's one observer in this process."""
        subscription = self._subscriptions[game_id] = Subscription(observer)
        self._store.subscribe(game_id, subscription.notify)

    def unsubscribe(self, game_id: str) -> None:
        """Remove a game's observer."""
        del self._subscriptions[game_id]
        self._store.unsubscribe(game_id)

    async def ping(self) -> None:
        """Raise a `StoreError` unless the store answers and accepts writes."""
        await self._store.ping()

    async def close(self) -> None:
        """Close the store."""
        await self._store.close()

    def _job_for(self, request: GameRequest) -> _Job:
        game_id, key = request.game_id, request.key_digest()
        version, state, decoded = self._cache.take(game_id)
        if request.expected_version is None:
            likely_current = game_id in self._subscriptions and not isinstance(
                request.command, Read
            )
        else:
            likely_current = request.expected_version == version
        if state and likely_current:
            return _Job(request, key, Stored(state, None), cached=True, decoded=decoded)
        return _Job(request, key, result=None if tokens.is_game_id(game_id) else game_not_found())

    async def _run(self, jobs: list[_Job]) -> list[Outcome | Failure]:
        for attempt in range(ATTEMPTS):
            if not (pending := [job for job in jobs if job.result is None]):
                break
            if attempt > 2:
                await asyncio.sleep(random.uniform(0, attempt * BACKOFF_SECONDS))
            if unloaded := [job for job in pending if not job.cached]:
                await self._load(unloaded)
            spent = sum(job.cpu_seconds for job in jobs) if attempt and len(jobs) > 1 else 0
            await self._apply_and_commit(pending, self._batch_cpu - spent)
        return [job.result or StoreUnavailable("Too many conflicts") for job in jobs]

    async def _load(self, jobs: list[_Job]) -> None:
        loaded = await self._store.load([(job.request.game_id, job.key) for job in jobs])
        for job, stored in zip(jobs, loaded, strict=True):
            job.stored = stored

    async def _apply_and_commit(self, jobs: list[_Job], cpu_left: float) -> None:
        """Give each job its result, unless it must be tried again on a freshly loaded state."""
        now, slice_ends = self.clock(), time.perf_counter() + BATCH_SLICE_SECONDS
        writes: list[tuple[_Job, Outcome, _Write]] = []
        for job in jobs:
            if cpu_left <= 0:
                detail = "This batch used up its CPU time. Send this move again."
                job.result = Problem("rate_limited", detail)
                continue
            cpu_left += job.cpu_seconds
            if write := await self._apply(job, now):
                writes.append(write)
            cpu_left -= job.cpu_seconds
            if time.perf_counter() > slice_ends:
                await (self._finish(writes) if writes else asyncio.sleep(0))
                if any(isinstance(job.result, StoreUnavailable) for job, _, _ in writes):
                    slice_ends = math.inf  # The rest go together, and time out only once more.
                else:
                    slice_ends = time.perf_counter() + BATCH_SLICE_SECONDS
                now, writes = self.clock(), []
        if writes:
            await self._finish(writes)

    async def _apply(self, job: _Job, now: Millis) -> tuple[_Job, Outcome, _Write] | None:
        """Run a job on its stored state. Returns what there is to commit."""
        request, stored, cached, job.cached = job.request, job.stored, job.cached, False
        decoded, job.decoded = job.decoded, None
        if not isinstance(stored, Stored):
            job.result = stored or game_not_found()
            return None
        try:
            game = decoded or codec.decode_game(request.game_id, stored.state)
            viewer = request.authorise(game, stored.receipt)
            indexed = Indexed.of(game)
            if game.is_due(now):
                job.cpu_seconds += await self._stepper.advance(game, now)
                # A timed start may have renumbered the seats.
                viewer = request.authorise(game, stored.receipt)
        except (Problem, StoreError) as failure:
            job.result = None if cached else failure
            return None
        outcome = request.apply(game, viewer, stored.receipt, now)
        if game.is_due(now):
            job.cpu_seconds += await self._stepper.advance(game, now)
        if game.token_seats and isinstance(viewer, int):
            outcome.viewer = request.caller_in(game)

        if cached and (outcome.refusal or not game.new_events):
            return None
        # Turns that ran out are stored even with a refusal, since the caller may see them.
        if not game.new_events:
            job.result = outcome
            self._cache.put(game, stored.state)
            return None
        receipt = None
        if job.key and not outcome.refusal and not outcome.replayed:
            receipt = job.key, write_receipt(request.identity(), outcome.grant)
        return job, outcome, self._write_for(game, stored.state, indexed, receipt, now)

    async def _finish(self, writes: list[tuple[_Job, Outcome, _Write]]) -> None:
        await self._commit([write for _, _, write in writes])
        for job, outcome, write in writes:
            if write.result is True:
                job.result = outcome
                outcome.committed = None if write.observed else write.state
            elif write.result is False:
                self._metrics.commit_conflicts.inc()
            elif isinstance(write.result, StoreFull) and isinstance(job.request.command, Read):
                # A full store still serves reads. The clock catches up when there is room.
                as_stored = codec.decode_game(write.game.id, write.before or b"")
                job.result = Outcome(as_stored, job.request.caller_in(as_stored))
            else:
                job.result = write.result

    async def _commit(self, writes: list[_Write]) -> None:
        """Give each write its result: the indexes first, then the games."""
        if indexed := [(write, write.update) for write in writes if write.update]:
            now = self.clock()
            updates = (self.indexer.before_commit(update, now) for _, update in indexed)
            for (write, _), error in zip(indexed, await asyncio.gather(*updates), strict=True):
                write.result = error or False
            writes = [write for write in writes if not write.result]
        await self._commit_games(writes)
        if stored := [update for write, update in indexed if write.result is True]:
            now = self.clock()
            await asyncio.gather(*(self.indexer.after_commit(update, now) for update in stored))

    async def _commit_games(self, writes: list[_Write]) -> None:
        """Commit, and tell the cache, the observers and the metrics."""
        # A loop of its own suits the processor's caches, and takes 4% off a batch.
        commits = [write.encode() for write in writes]
        for write in writes:
            if subscription := self._subscriptions.get(write.game.id):
                subscription.expect(write.state)
        results = [
            False if isinstance(error, Conflict) else error or True
            for error in await self._store.commit(commits)
        ]
        stored: list[Event] = []
        for write, result in zip(writes, results, strict=True):
            game, state, write.result = write.game, write.state, result
            if result is True:
                stored += game.new_events
                self._cache.put(game, state)
            if subscription := self._subscriptions.get(game.id):
                subscription.conclude(game, state, result)
                write.observed = True
        self._metrics.count_events(stored)

    def _write_for(
        self,
        game: Game,
        before: bytes | None,
        indexed: Indexed,
        receipt: tuple[bytes, bytes] | None,
        now: Millis,
    ) -> _Write:
        game.renew(now, self._ttl)
        return _Write(game, before, receipt, self.indexer.update_for(game, indexed))
