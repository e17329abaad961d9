"""The one path to a stored game: load, authorise, apply, commit, and again on a conflict."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sevens_engine import SPECTATOR, Illegal
from sevens_engine.views import Viewer
from sevens_service import codec, events, limits, tokens
from sevens_service.commands import Command, Holding, Look, authorise
from sevens_service.events import Event, Millis
from sevens_service.game import Game
from sevens_service.guesses import Guesses
from sevens_service.metrics import Metrics
from sevens_service.problems import Problem, game_damaged, game_not_found
from sevens_service.receipts import read_receipt, write_receipt
from sevens_service.store import Commit, Store, Stored

ATTEMPTS = 64
"""Each conflict is someone else's success, so only a flood of writes to one game uses these up."""

_LOOK = Look()


@dataclass(slots=True)
class Request:
    """One caller's command to one game."""

    game_id: str
    token: str | None
    command: Command = _LOOK
    expected_version: int | None = None
    key: str | None = None

    def identity(self) -> tuple[object, ...]:
        """What makes two requests under one key the same."""
        return *self.command.identity(), self.expected_version

    def key_digest(self) -> bytes | None:
        """Keys are kept for each token."""
        return tokens.key_digest(self.token or "", self.key) if self.key else None


@dataclass(slots=True)
class Outcome:
    """A game as it is stored after a request, and who made the request."""

    game: Game
    viewer: Viewer
    holding: Holding | None = None
    replayed: bool = False
    refusal: Problem | None = None
    """Why the command was not applied, though the caller may see the game."""


@dataclass(slots=True)
class _Job:
    """A request on its way. It is done when it has a result."""

    request: Request
    key: bytes | None
    stored: Stored | Problem | None = None
    guessed: bool = False
    """Whether `stored` is what this process last saw, which only a commit can bear out."""
    result: Outcome | Problem | None = None


class Games:
    """All the games in a store."""

    def __init__(self, store: Store, ttl: int, metrics: Metrics) -> None:
        self.store = store
        self._ttl = ttl
        self._metrics = metrics
        self._guesses = Guesses()

    def transact(self, request: Request) -> Outcome:
        """Carry out a request, or raise the `Problem` that refuses it."""
        [result] = self.transact_many([request])
        if isinstance(result, Problem):
            raise result
        if result.refusal:
            raise result.refusal
        return result

    def transact_many(self, requests: Sequence[Request]) -> list[Outcome | Problem]:
        """Carry out requests to different games, with one load and one commit for them all."""
        jobs = pending = [self._job_for(request) for request in requests]
        budget = _CpuBudget() if len(jobs) > 1 else None
        for _ in range(ATTEMPTS):
            if not (pending := [job for job in pending if job.result is None]):
                break
            self._load([job for job in pending if not job.guessed])
            self._apply_and_commit(pending, budget)
        return [job.result or _too_busy() for job in jobs]

    def add(self, game: Game, receipt: tuple[bytes, bytes] | None = None) -> bool:
        """Store a new game, unless its id is taken."""
        commit = self._commit_for(game, None, receipt, events.now())
        [added] = self.store.commit([commit], self._ttl)
        if isinstance(added, Problem):
            raise added
        if added:
            self._guesses.note(game, commit.state)
            self._metrics.games_started.inc()
            self._metrics.count_events(game.new_events)
        return added

    def read_log(self, game: Game, after: int, limit: int) -> list[Event]:
        """Up to `limit` of the events from number `after + 1` to the game's version."""
        count = min(limit, game.version - after)
        if count <= 0:
            return []
        entries = self.store.read_log(game.id, after, count)
        if len(entries) < count:
            self.transact(Request(game.id, None))  # It may have been deleted just now.
            raise game_damaged()
        return [codec.decode_event(game, *entry) for entry in enumerate(entries, start=after + 1)]

    def _job_for(self, request: Request) -> _Job:
        key = request.key_digest()
        if state := self._guesses.take(request.game_id, request.expected_version):
            return _Job(request, key, Stored(state, None), guessed=True)
        possible = tokens.GAME_ID.fullmatch(request.game_id)
        return _Job(request, key, result=None if possible else game_not_found())

    def _load(self, jobs: list[_Job]) -> None:
        if jobs:
            loaded = self.store.load([(job.request.game_id, job.key) for job in jobs])
            for job, stored in zip(jobs, loaded, strict=True):
                job.stored = stored

    def _apply_and_commit(self, jobs: list[_Job], budget: "_CpuBudget | None") -> None:
        """Give each job its result, unless it meets a conflict or its guess comes to nothing."""
        now = events.now()
        writes: list[tuple[_Job, Outcome, Commit]] = []
        for job in jobs:
            request, stored, guessed, job.guessed = job.request, job.stored, job.guessed, False
            if not isinstance(stored, Stored):
                job.result = stored or game_not_found()
                continue
            try:
                if budget:
                    budget.check()
                outcome = _apply(request, stored, now)
            except Problem as problem:
                job.result = None if guessed else problem
                continue
            if guessed and outcome.refusal:
                continue
            # Turns that ran out are stored even with a refusal, since the caller may see them.
            if outcome.game.new_events:
                receipt = None
                if job.key and not outcome.refusal and not outcome.replayed:
                    receipt = job.key, write_receipt(request.identity(), outcome.holding)
                commit = self._commit_for(outcome.game, stored.state, receipt, now)
                writes.append((job, outcome, commit))
            elif not guessed:
                job.result = outcome
                self._guesses.note(outcome.game, stored.state)
        if writes:
            self._commit(writes)

    def _commit(self, writes: list[tuple[_Job, Outcome, Commit]]) -> None:
        happened: list[Event] = []
        verdicts = self.store.commit([commit for _, _, commit in writes], self._ttl)
        for (job, outcome, commit), verdict in zip(writes, verdicts, strict=True):
            if verdict is True:
                job.result = outcome
                happened += outcome.game.new_events
                self._guesses.note(outcome.game, commit.state)
            elif verdict is False:
                self._metrics.commit_conflicts.inc()
            elif verdict.code == "storage_full" and isinstance(job.request.command, Look):
                # A full store still serves reads. The clock catches up when there is room.
                as_stored = codec.decode_game(commit.game_id, commit.before or b"")
                job.result = Outcome(as_stored, outcome.viewer)
            else:
                job.result = verdict
        self._metrics.count_events(happened)

    def _commit_for(
        self, game: Game, before: bytes | None, receipt: tuple[bytes, bytes] | None, now: Millis
    ) -> Commit:
        game.expires_at = now + 1000 * self._ttl
        entries = [codec.encode_event(game, event) for event in game.new_events]
        return Commit(game.id, before, codec.encode_game(game), entries, receipt)


class _CpuBudget:
    """What one batch may spend."""

    def __init__(self) -> None:
        self._wall_limit = time.monotonic() + limits.BATCH_CPU_SECONDS
        self._cpu_limit = time.thread_time() + limits.BATCH_CPU_SECONDS

    def check(self) -> None:
        # The wall clock is much the cheaper to read, and is never behind.
        if time.monotonic() > self._wall_limit and time.thread_time() > self._cpu_limit:
            raise Problem("rate_limited", "This batch used up its CPU time. Send this move again.")


def _too_busy() -> Problem:
    return Problem("storage_unavailable", "The game is changing too fast to write to. Try again.")


def _apply(request: Request, stored: Stored, now: Millis) -> Outcome:
    """What a request makes of a stored game: token, repeat, version, and then the rules."""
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

    game.catch_up(now)
    outcome = Outcome(game, viewer)
    try:
        if stored.receipt:
            outcome.holding = read_receipt(stored.receipt, request.identity())
            outcome.replayed = True
        elif request.expected_version not in (None, game.version):
            outcome.refusal = Problem(
                "stale_version",
                f"The game is at version {game.version}, not {request.expected_version}."
                " Look at it again before you move.",
            )
        else:
            outcome.holding = command.apply(game, viewer, now)
    except Illegal as illegal:
        outcome.refusal = Problem(illegal.code, illegal.message)
    except Problem as problem:
        outcome.refusal = problem
    return outcome
