"""The one path to a stored game: load, authorise, apply, commit, and again on a conflict."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sevens_engine import SPECTATOR, Illegal
from sevens_engine.views import Viewer
from sevens_service import codec, events, limits, tokens
from sevens_service.commands import Command, Holding, Look, authorise
from sevens_service.events import Event, Millis
from sevens_service.game import Game
from sevens_service.metrics import Metrics
from sevens_service.problems import Problem, game_damaged, game_not_found
from sevens_service.receipts import read_receipt, write_receipt
from sevens_service.store import Commit, Store, Stored

ATTEMPTS = 64
"""Each conflict is someone else's success, so only a flood of writes to one game uses these up."""

_LOOK = Look()


class Request(NamedTuple):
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


class Games:
    """All the games in a store. Nothing of a game is kept here between requests."""

    def __init__(self, store: Store, ttl: int, metrics: Metrics) -> None:
        self.store = store
        self._ttl = ttl
        self._metrics = metrics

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
        results: dict[int, Outcome | Problem] = {}
        pending = []
        for place, request in enumerate(requests):
            if tokens.GAME_ID.fullmatch(request.game_id):
                pending.append(place)
            else:
                results[place] = game_not_found()

        out_of_cpu = time.thread_time() + limits.BATCH_CPU_SECONDS if len(pending) > 1 else None
        for _ in range(ATTEMPTS):
            if not pending:
                break
            pending = self._attempt(requests, pending, results, out_of_cpu)
        for place in pending:
            results[place] = Problem(
                "storage_unavailable", "The game is changing too fast to write to. Try again."
            )
        return [results[place] for place in range(len(requests))]

    def add(self, game: Game, receipt: tuple[bytes, bytes] | None = None) -> bool:
        """Store a new game, unless its id is taken."""
        [added] = self.store.commit(
            [self._commit_for(game, None, receipt, events.now())], self._ttl
        )
        if isinstance(added, Problem):
            raise added
        if added:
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

    def _attempt(
        self,
        requests: Sequence[Request],
        pending: list[int],
        results: dict[int, Outcome | Problem],
        out_of_cpu: float | None,
    ) -> list[int]:
        """Fill in the results of the pending requests, and return those that met a conflict."""
        lookups = [(requests[place].game_id, requests[place].key_digest()) for place in pending]
        loaded = self.store.load(lookups)
        now = events.now()
        changed, commits = [], []
        for place, (_, key), stored in zip(pending, lookups, loaded, strict=True):
            if not isinstance(stored, Stored):
                results[place] = stored or game_not_found()
                continue
            if out_of_cpu and time.thread_time() > out_of_cpu:
                results[place] = Problem(
                    "rate_limited", "This batch used up its CPU time. Send this move again."
                )
                continue
            request = requests[place]
            try:
                results[place] = outcome = _apply(request, stored, now)
            except Problem as problem:
                results[place] = problem
                continue
            # Turns that ran out are stored even with a refusal, since the caller may see them.
            if outcome.game.new_events:
                receipt = None
                if key and not outcome.refusal and not outcome.replayed:
                    receipt = key, write_receipt(request.identity(), outcome.holding)
                commits.append(self._commit_for(outcome.game, stored.revision, receipt, now))
                changed.append((place, stored, outcome))
        if not commits:
            return []

        conflicts = []
        happened: list[Event] = []
        verdicts = self.store.commit(commits, self._ttl)
        for (place, stored, outcome), verdict in zip(changed, verdicts, strict=True):
            if verdict is True:
                happened += outcome.game.new_events
            elif verdict is False:
                conflicts.append(place)
            elif verdict.code == "storage_full" and isinstance(requests[place].command, Look):
                # A full store still serves reads. The clock catches up when there is room.
                outcome.game = codec.decode_game(outcome.game.id, stored.state)
            else:
                results[place] = verdict
        self._metrics.count_events(happened)
        if conflicts:
            self._metrics.commit_conflicts.inc(len(conflicts))
        return conflicts

    def _commit_for(
        self, game: Game, revision: bytes | None, receipt: tuple[bytes, bytes] | None, now: Millis
    ) -> Commit:
        game.expires_at = now + 1000 * self._ttl
        entries = [codec.encode_event(game, event) for event in game.new_events]
        return Commit(game.id, revision, codec.encode_game(game), entries, receipt)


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
