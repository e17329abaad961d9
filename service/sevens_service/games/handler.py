"""Carries out a request to a game: load, decide, commit. After a conflict it starts again."""

import asyncio
import random
from functools import partial

from sevens_engine import SPECTATOR
from sevens_engine.bots import may_search
from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.clock import Clock
from sevens_service.games.commands import Read
from sevens_service.games.game import Game
from sevens_service.games.outages import Outages
from sevens_service.games.presence import Presence
from sevens_service.games.repository import Repository, Snapshot, Write
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem
from sevens_service.scheduling import Scheduler
from sevens_service.storage import Conflict, StoreError, StoreUnavailable

ATTEMPTS = 64
"""Each conflict is someone else's success, so only a flood of writes to one game uses these up."""
BACKOFF_SECONDS = 0.002
SLOW_STEPS_MILLIS = 100
"""If bots take longer than this, the next person's clock does not count their time."""


class Handler:
    """The one way in which a stored game is read or changed, whoever asks and by whatever route."""

    def __init__(
        self,
        repository: Repository,
        outages: Outages,
        presence: Presence,
        scheduler: Scheduler,
        clock: Clock,
    ) -> None:
        self._repository = repository
        self._outages = outages
        self._presence = presence
        self._scheduler = scheduler
        self._clock = clock

    async def execute(self, request: GameRequest) -> Outcome:
        """Carry out a request, or raise the `Problem` or `StoreError` that stops it."""
        cached = self.likely_snapshot(request)
        for attempt in range(ATTEMPTS):
            snapshot = cached or await self._repository.load(request.game_id, request.key_digest())
            try:
                outcome, write = await self.decide(request, snapshot)
                if write:
                    await self._repository.commit(write)
            except Conflict:
                cached = None
                await back_off(attempt)
                continue
            except StoreError:
                if read := unchanged_read(request, snapshot):
                    return read
                raise
            if outcome.refusal:
                raise outcome.refusal
            return outcome
        raise StoreUnavailable("Too many conflicts")

    def likely_snapshot(self, request: GameRequest) -> Snapshot | None:
        """The cached game, if a write is likely to succeed on it. That saves the load."""
        cached = self._repository.cached(request.game_id)
        if not cached or isinstance(request.command, Read):
            return None
        return cached if request.expected_version in (None, cached.game.version) else None

    async def decide(self, request: GameRequest, before: Snapshot) -> tuple[Outcome, Write | None]:
        """What a request makes of a game, and what to commit before that is the answer.

        Raises `Conflict` if the answer would rest on the cache alone.
        """
        game, now = before.game.copy(), self._clock()
        try:
            viewer = request.authorise(game, before.receipt)
            if game.has_passed_deadline(now):
                await self._outages.allow_for(game, now)
                await self.advance(game, now)
                viewer = request.authorise(game, before.receipt)  # Seats may have been dropped.
        except Problem:
            if before.is_cached:
                raise Conflict from None
            raise
        has_presence = bool(game.options.absence_seconds)
        if has_presence and isinstance(viewer, int):
            await self._presence.attend(game, viewer, now)
        grant, refusal = request.apply(game, viewer, before.receipt, now)
        if has_presence:
            caller = viewer if game.holders == before.game.holders else request.caller_in(game)
            await self._attend_after_command(game, caller, grant, now)
        if game.is_due(now):
            await self.advance(game, now)
        if game.token_seats and isinstance(viewer, int):
            viewer = request.caller_in(game)

        is_changed = game.revision != before.game.revision
        if before.is_cached and (refusal or not is_changed):
            raise Conflict
        replayed = bool(before.receipt) and not refusal
        if not is_changed:
            return Outcome(before.game, viewer, grant, replayed, refusal), None
        # Turns that ran out are stored even with a refusal, since the caller may see them.
        receipt = None if refusal or replayed else request.receipt_for(grant)
        write = self._repository.prepare(game, before, receipt, now)
        return Outcome(game, viewer, grant, replayed, refusal, write.commit.entries), write

    async def start(self, game: Game, receipt: tuple[bytes, bytes] | None) -> Write:
        """Take a new game's automatic steps, and return the write that adds it."""
        if game.options.absence_seconds:
            await self._presence.attend_newcomers(game, game.created_at)
        await self.advance(game, game.created_at)
        return self._repository.prepare(game, None, receipt, self._clock())

    async def _attend_after_command(
        self, game: Game, viewer: Viewer, grant: SeatGrant | None, now: Millis
    ) -> None:
        """This follows the command, since a new version before it would make the command stale."""
        await self._presence.attend_newcomers(game, now)
        seat = game.seat_of(grant) if grant and viewer == SPECTATOR else None
        if seat is not None and seat in game.seats_of_people():  # Not one that it has just left.
            await self._presence.attend(game, seat, now)  # It has asked for its seat again.
        if isinstance(viewer, int):
            game.welcome_back(viewer, now)

    async def advance(self, game: Game, now: Millis) -> None:
        """Take every automatic step that is due, in the share of whoever created the game."""
        version = game.version
        while game.is_due(now):
            turn = game.match.turn
            if turn is not None and may_search(game.occupants[turn].bot, game.match):
                await self._scheduler.run_in_thread(partial(game.step, now), game.creator)
            else:
                await self._scheduler.give_way(game.creator)
                game.step(now)
        if game.version > version and (taken := self._clock() - now) > SLOW_STEPS_MILLIS:
            game.postpone_clocks(taken)


async def back_off(attempt: int) -> None:
    """After the first few conflicts, wait a little, so that the racers spread out."""
    if attempt > 1:
        await asyncio.sleep(random.uniform(0, attempt * BACKOFF_SECONDS))


def unchanged_read(request: GameRequest, before: Snapshot) -> Outcome | None:
    """A read's outcome when the store refuses its overdue steps. None for any other request."""
    if isinstance(request.command, Read):
        return Outcome(before.game, request.caller_in(before.game))
    return None
