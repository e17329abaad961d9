"""The repository: loads games, runs commands on them, and commits the result.

A commit is a compare-and-set on the game's state. After a conflict the command starts again.
"""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeAlias

from sevens_engine import SPECTATOR, Illegal
from sevens_engine.events import Event, Millis
from sevens_engine.views import Viewer
from sevens_service.clock import Clock
from sevens_service.games import codec, tokens
from sevens_service.games.commands import Command, Read, authorise
from sevens_service.games.game import Game
from sevens_service.games.idempotency import read_receipt, write_receipt
from sevens_service.games.state_cache import StateCache
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem, game_not_found
from sevens_service.settings import Settings
from sevens_service.storage import Commit, GameDamaged, Store, Stored, StoreError, StoreFull, Watch
from sevens_service.telemetry.metrics import Metrics

ATTEMPTS = 64
"""Each conflict is someone else's success, so only a flood of writes to one game uses these up."""

Failure: TypeAlias = Problem | StoreError

_READ = Read()


@dataclass(slots=True)
class GameRequest:
    """One caller's command to one game."""

    game_id: str
    token: str | None
    command: Command = _READ
    expected_version: int | None = None
    key: str | None = None

    def identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        return *self.command.identity(), self.expected_version

    def key_digest(self) -> bytes | None:
        """The digest of the idempotency key. Each token has its own keys."""
        return tokens.key_digest(self.token or "", self.key) if self.key else None


@dataclass(slots=True)
class Outcome:
    """A game as it is stored after a request, and who made the request."""

    game: Game
    viewer: Viewer
    grant: SeatGrant | None = None
    replayed: bool = False
    refusal: Problem | None = None
    """Why the command was not applied, though the caller may see the game."""


@dataclass(slots=True)
class _Job:
    """A request in progress. It is done when it has a result."""

    request: GameRequest
    key: bytes | None
    stored: Stored | StoreError | None = None
    cached: bool = False
    """Whether `stored` came from the cache, so that only a commit can confirm it."""
    result: Outcome | Failure | None = None


class Repository:
    """All the games in a store."""

    def __init__(self, store: Store, settings: Settings, metrics: Metrics, clock: Clock) -> None:
        self.clock = clock
        self._store = store
        self._ttl = settings.game_ttl
        self._batch_cpu = settings.timeouts.batch_cpu
        self._metrics = metrics
        self._cache = StateCache()

    def execute(self, request: GameRequest) -> Outcome:
        """Carry out a request, or raise the `Problem` or `StoreError` that stops it."""
        [result] = self.execute_many([request])
        if not isinstance(result, Outcome):
            raise result
        if result.refusal:
            raise result.refusal
        return result

    def execute_many(self, requests: Sequence[GameRequest]) -> list[Outcome | Failure]:
        """Carry out requests to different games, with one load and one commit for them all."""
        jobs = pending = [self._job_for(request) for request in requests]
        budget = _CpuBudget(self._batch_cpu) if len(jobs) > 1 else None
        for _ in range(ATTEMPTS):
            if not (pending := [job for job in pending if job.result is None]):
                break
            self._load([job for job in pending if not job.cached])
            self._apply_and_commit(pending, budget)
        return [job.result or _too_busy() for job in jobs]

    def add(self, game: Game, receipt: tuple[bytes, bytes] | None = None) -> bool:
        """Store a new game, unless its id is taken. Its bots move first."""
        game.advance(game.created_at)
        commit = self._commit_for(game, None, receipt, self.clock())
        [added] = self._store.commit([commit], self._ttl)
        if isinstance(added, StoreError):
            raise added
        if added:
            self._cache.put(game, commit.state)
            self._metrics.games_started.inc()
            self._metrics.count_events(game.new_events)
        return added

    def find(self, game_id: str, key_digest: bytes | None = None) -> Stored | None:
        """A game's stored state, if it exists, with the receipt for an idempotency key."""
        [stored] = self._store.load([(game_id, key_digest)])
        if isinstance(stored, StoreError):
            raise stored
        return stored

    def delete(self, game_id: str) -> None:
        """Remove a game, with its events and its receipts."""
        self._store.delete(game_id)

    def count_creation(self, creator: bytes, seconds: int) -> tuple[int, int]:
        """Count a new game. Returns the creator's count in this window, and its seconds left."""
        return self._store.count(creator.hex(), seconds)

    def watch(self, game_id: str) -> AbstractContextManager[Watch]:
        """A watch that is notified of each change to a game."""
        return self._store.watch(game_id)

    def ping(self) -> None:
        """Raise a `StoreError` unless the store answers."""
        self._store.ping()

    def read_log(self, game: Game, after: int, limit: int) -> list[Event]:
        """Up to `limit` of the events from number `after + 1` to the game's version."""
        count = min(limit, game.version - after)
        if count <= 0:
            return []
        entries = self._store.read_log(game.id, after, count)
        if len(entries) < count:
            self.execute(GameRequest(game.id, None))  # It may have been deleted just now.
            raise GameDamaged
        return [codec.decode_event(game, *entry) for entry in enumerate(entries, start=after + 1)]

    def _job_for(self, request: GameRequest) -> _Job:
        key = request.key_digest()
        if state := self._cache.take(request.game_id, request.expected_version):
            return _Job(request, key, Stored(state, None), cached=True)
        possible = tokens.GAME_ID.fullmatch(request.game_id)
        return _Job(request, key, result=None if possible else game_not_found())

    def _load(self, jobs: list[_Job]) -> None:
        if jobs:
            loaded = self._store.load([(job.request.game_id, job.key) for job in jobs])
            for job, stored in zip(jobs, loaded, strict=True):
                job.stored = stored

    def _apply_and_commit(self, jobs: list[_Job], budget: "_CpuBudget | None") -> None:
        """Give each job its result, unless it must be tried again on a freshly loaded state."""
        now = self.clock()
        writes: list[tuple[_Job, Outcome, Commit]] = []
        for job in jobs:
            request, stored, cached, job.cached = job.request, job.stored, job.cached, False
            if not isinstance(stored, Stored):
                job.result = stored or game_not_found()
                continue
            try:
                if budget:
                    budget.check()
                outcome = _apply(request, stored, now)
            except (Problem, StoreError) as failure:
                job.result = None if cached else failure
                continue
            if cached and outcome.refusal:
                continue
            # Turns that ran out are stored even with a refusal, since the caller may see them.
            if outcome.game.new_events:
                receipt = None
                if job.key and not outcome.refusal and not outcome.replayed:
                    receipt = job.key, write_receipt(request.identity(), outcome.grant)
                commit = self._commit_for(outcome.game, stored.state, receipt, now)
                writes.append((job, outcome, commit))
            elif not cached:
                job.result = outcome
                self._cache.put(outcome.game, stored.state)
        if writes:
            self._commit(writes)

    def _commit(self, writes: list[tuple[_Job, Outcome, Commit]]) -> None:
        happened: list[Event] = []
        results = self._store.commit([commit for _, _, commit in writes], self._ttl)
        for (job, outcome, commit), written in zip(writes, results, strict=True):
            if written is True:
                job.result = outcome
                happened += outcome.game.new_events
                self._cache.put(outcome.game, commit.state)
            elif written is False:
                self._metrics.commit_conflicts.inc()
            elif isinstance(written, StoreFull) and isinstance(job.request.command, Read):
                # A full store still serves reads. The clock catches up when there is room.
                as_stored = codec.decode_game(commit.game_id, commit.before or b"")
                job.result = Outcome(as_stored, outcome.viewer)
            else:
                job.result = written
        self._metrics.count_events(happened)

    def _commit_for(
        self, game: Game, before: bytes | None, receipt: tuple[bytes, bytes] | None, now: Millis
    ) -> Commit:
        game.expires_at = now + 1000 * self._ttl
        entries = [codec.encode_event(game, event) for event in game.new_events]
        return Commit(game.id, before, codec.encode_game(game), entries, receipt)


class _CpuBudget:
    """The CPU time that one batch may use."""

    def __init__(self, seconds: float) -> None:
        self._wall_limit = time.monotonic() + seconds
        self._cpu_limit = time.thread_time() + seconds

    def check(self) -> None:
        # The wall clock is much the cheaper to read, and is never behind.
        if time.monotonic() > self._wall_limit and time.thread_time() > self._cpu_limit:
            raise Problem("rate_limited", "This batch used up its CPU time. Send this move again.")


def _too_busy() -> Problem:
    return Problem("storage_unavailable", "The game is changing too fast to write to. Try again.")


def _apply(request: GameRequest, stored: Stored, now: Millis) -> Outcome:
    """Run a request on a stored game. It checks the token, the key, the version, then the rules."""
    game = codec.decode_game(request.game_id, stored.state)
    command = request.command
    viewer = game.viewer(request.token)
    if viewer is not None:
        authorise(command, game, viewer)
    elif stored.receipt and command.gives_up_seat():
        viewer = SPECTATOR  # The first copy of this request revoked its own token.
    else:
        raise Problem(
            "invalid_token",
            "This token is not for this game, or its seat has changed hands."
            " Send a current token, or none to watch.",
        )

    game.advance(now)
    outcome = Outcome(game, viewer)
    try:
        if stored.receipt:
            outcome.grant = read_receipt(stored.receipt, request.identity())
            outcome.replayed = True
        elif request.expected_version not in (None, game.version):
            outcome.refusal = Problem(
                "stale_version",
                f"The game is at version {game.version}, not {request.expected_version}."
                " Read at it again before you move.",
            )
        else:
            outcome.grant = command.apply(game, viewer, now)
            game.advance(now)
    except Illegal as illegal:
        outcome.refusal = Problem(illegal.code, illegal.message)
    except Problem as problem:
        outcome.refusal = problem
    return outcome
