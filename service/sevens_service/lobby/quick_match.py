"""Quick match: seats callers who want the same game at one table, and then at the next.

A pool is the callers with one owner, queue and set of options. Its register holds the id of the
game being filled, and the id that the next one will have. Callers who find the game full all make
that same next game, so no table is opened twice. Within a worker a pool's callers take turns, so
only workers race with each other.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec

from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service import limits
from sevens_service.games import tokens
from sevens_service.games.attendance import Countdown
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.seat_commands import Join
from sevens_service.games.tokens import SeatGrant
from sevens_service.lobby.creation import Creation, Creator, NewGame
from sevens_service.problems import Problem
from sevens_service.scheduling import check_connected
from sevens_service.storage import GameDamaged, GameTooNew, Indexes, StoreFull, StoreUnavailable

GIVE_UP_SECONDS = 20
"""A caller who has lost the race for a seat for so long is told to try again."""
DOUBLE_TAP_MILLIS = 10_000
"""For so long after the deal, a user who has not moved and asks again gets the same seat."""
_NO_GAME = "-"


class Seeker(NamedTuple):
    """Who wants a seat."""

    name: str | None
    user_id: str | None
    key: str | None


@dataclass(slots=True)
class _QuickJoin(Join):
    """Take a seat at a game that has not started."""

    pool: str = ""
    may_sit: bool = True
    """Whether the caller may take an open seat here."""

    def identity(self) -> tuple[object, ...]:
        return "quick", self.pool, self.name, self.user_id

    def authorise(self, game: Game, viewer: Viewer) -> None:
        """The route has checked that a `user_id` comes from the app."""

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        status, seat = game.match.status, game.seat_of_user(self.user_id)
        if seat is None:
            if status == "waiting" and self.may_sit and (open_seats := game.open_seats()):
                return self.sit(game, open_seats[0], now)
        elif status == "waiting" or _is_double_tap(game, seat, now):
            person = game.people[seat]
            if person.away and status == "waiting":
                game.change_seat(seat, game.occupants[seat], now, person._replace(away=False))
            return game.grant(seat)
        raise Problem("table_full", "This game takes no more players.")


def _is_double_tap(game: Game, seat: int, now: Millis) -> bool:
    person = game.people[seat]
    has_moved_on = person.has_moved or person.resigned or game.match.status == "finished"
    return not has_moved_on and now - game.dealt_at <= DOUBLE_TAP_MILLIS


@dataclass
class _Pool:
    """A pool, for as long as any of its callers is in this worker."""

    name: str
    wanted: NewGame
    seconds: int
    """How long its registers last."""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    open_game: str | None = None
    """The game being filled, as far as this worker knows."""
    failure: StoreUnavailable | None = None
    """The latest. Callers who were waiting for their turn then share it."""


class QuickMatch:
    """Any number of instances fill the same tables."""

    def __init__(
        self,
        handler: Handler,
        repository: Repository,
        creation: Creation,
        indexes: Indexes,
        ttl: int,
    ) -> None:
        self._handler = handler
        self._repository = repository
        self._creation = creation
        self._indexes = indexes
        self._ttl = ttl
        self._pools = WeakValueDictionary[str, _Pool]()

    async def seat(self, wanted: NewGame, creator: Creator, seeker: Seeker) -> Outcome:
        """A seat for the caller: the one that its key or its `user_id` has, or else a new one."""
        described = msgspec.msgpack.encode([creator.owner, wanted.identity()])
        name = tokens.derive(b"", described.hex()).hex()
        seconds = self._ttl + (wanted.start_after_seconds or 0)
        pool = self._pools.setdefault(name, _Pool(name, wanted, seconds))
        earlier_failure = pool.failure
        async with pool.turn:
            if pool.failure and pool.failure is not earlier_failure:
                raise StoreUnavailable(*pool.failure.args)
            check_connected()
            try:
                return await self._seat_in_turn(pool, creator, seeker)
            except StoreUnavailable as failure:
                pool.failure = failure
                raise

    async def _seat_in_turn(self, pool: _Pool, creator: Creator, seeker: Seeker) -> Outcome:
        # No header can hold a newline, so a plain join cannot use this key.
        key = seeker.key and f"quick\n{creator.owner}\n{seeker.key}"
        user = seeker.user_id and repr(["user", creator.owner, pool.wanted.tag, seeker.user_id])
        # All of a user's requests, and every copy of one, go to the game that is noted for them.
        noted = {tokens.key_digest("", each, 16).hex(): "" for each in (user, key) if each}
        refused: set[str] = set()
        give_up = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < give_up:
            target = f"{await self._game_being_filled(pool, creator, refused)} {pool.name}"
            for register, old in noted.items():
                old = old if old in refused else ""
                target = await self._indexes.swap(register, old, target, pool.seconds)
                noted[register] = target
            game_id, its_pool = target.split()
            join = _QuickJoin(seeker.name, None, seeker.user_id, pool.name, its_pool == pool.name)
            if outcome := await self._try(GameRequest(game_id, None, join, key=key), creator):
                return outcome
            refused.add(target)
        raise StoreUnavailable("Too many conflicts")

    async def _game_being_filled(self, pool: _Pool, creator: Creator, refused: set[str]) -> str:
        """The pool's current game, or if that has refused this caller, the next."""
        if not pool.open_game or f"{pool.open_game} {pool.name}" in refused:
            value = await self._indexes.swap(pool.name, "", f"{_NO_GAME} {_new_id()}", pool.seconds)
            current, upcoming = value.split()
            if current == _NO_GAME or f"{current} {pool.name}" in refused:
                await self._add_game(pool.wanted, creator, upcoming)
                await self._indexes.swap(pool.name, value, f"{upcoming} {_new_id()}", pool.seconds)
                current = upcoming
            pool.open_game = current
        return pool.open_game

    async def _add_game(self, wanted: NewGame, creator: Creator, game_id: str) -> None:
        if await self._repository.find(game_id):
            return
        await self._creation.count(creator.counter, games=0)
        game = self._creation.build(wanted, creator, game_id)
        game.is_quick_match, game.is_keyed = True, bool(creator.api_key)
        game.countdown = Countdown(wanted.start_after_seconds or 0, wanted.open_seats)
        game.update_countdown(game.created_at)
        if await self._creation.add(game):
            with suppress(Problem, StoreFull):  # There was room when this caller looked.
                await self._creation.count(creator.counter)

    async def _try(self, request: GameRequest, creator: Creator) -> Outcome | None:
        known = self._repository.cached(request.game_id)
        if (
            known
            and known.game.match.status == "waiting"
            and known.game.version > 2 * limits.SEAT_CHANGES
        ):
            # Coming and going is never refused, so it counts as new games do, to bound the log.
            await self._creation.count(creator.counter)
        try:
            return await self._handler.execute(request)
        except Problem as problem:
            if problem.code == "idempotency_key_reused":
                raise
        except (GameDamaged, GameTooNew):
            pass
        return None


def _new_id() -> str:
    return tokens.game_id(tokens.new_secret())
