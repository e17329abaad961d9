"""Quick match: seats callers who want the same game at one table, and then at the next.

A pool is the callers with one owner, queue and set of options. Its register holds the id of the
game being filled, and the id that the next one will have. Callers who find the game full all make
that same next game, so no table is opened twice.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.games import tokens
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.seat_commands import Join
from sevens_service.games.tokens import SeatGrant
from sevens_service.lobby.creation import Creation, Creator, NewGame
from sevens_service.lobby.listing import Filter, Listing
from sevens_service.problems import Problem
from sevens_service.storage import GameDamaged, GameTooNew, Indexes, StoreFull, StoreUnavailable

GIVE_UP_SECONDS = 20
"""A caller who has lost the race for a seat for so long is told to try again."""
_NO_GAME, _OWN_SEAT = "-", "own"


@dataclass(slots=True)
class _QuickJoin(Join):
    """Take a seat at a game that has not started."""

    pool: str = ""
    may_sit: bool = True
    """Whether the caller may take an open seat here."""
    was_waiting: bool = False
    """Whether the caller's user was found waiting here, and so keeps the seat if play has begun."""

    def identity(self) -> tuple[object, ...]:
        return "quick", self.pool, self.name, self.user_id

    def authorise(self, game: Game, viewer: Viewer) -> None:
        """The route has checked that a `user_id` comes from the app."""

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        is_waiting = game.match.status == "waiting"
        if game.seat_of_user(self.user_id) is None:
            is_welcome = is_waiting and self.may_sit
        else:
            is_welcome = is_waiting or self.was_waiting
        if not is_welcome:
            raise Problem("table_full", "This game takes no more players.")
        return Join.apply(self, game, viewer, now)


class QuickMatch:
    """Any number of instances fill the same tables."""

    def __init__(
        self,
        handler: Handler,
        repository: Repository,
        creation: Creation,
        listing: Listing,
        indexes: Indexes,
        ttl: int,
    ) -> None:
        self._handler = handler
        self._repository = repository
        self._creation = creation
        self._listing = listing
        self._indexes = indexes
        self._ttl = ttl

    async def seat(
        self,
        wanted: NewGame,
        creator: Creator,
        name: str | None,
        user_id: str | None,
        key: str | None,
    ) -> Outcome:
        """A seat for the caller: the one that its key or its `user_id` has, or else a new one."""
        described = msgspec.msgpack.encode([creator.owner, wanted.identity()])
        pool = tokens.derive(b"", described.hex()).hex()
        seconds = self._ttl + (wanted.start_after_seconds or 0)
        join = _QuickJoin(name, None, user_id, pool)
        # No header can hold a newline, so a plain join cannot use this key.
        key = key and f"quick\n{creator.owner}\n{key}"
        pinned, tried = "", set[str]()
        own_game = await self._game_of_user(wanted, creator, user_id)
        give_up = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < give_up:
            if own_game:
                target = f"{own_game} {_OWN_SEAT}"
            else:
                target = f"{await self._open_game(pool, wanted, creator, tried, seconds)} {pool}"
            if key:  # Every copy of a request goes to the game that is noted under its key.
                register = tokens.key_digest("", key, 16).hex()
                target = pinned = await self._indexes.swap(register, pinned, target, seconds)
            game_id, purpose = target.split()
            attempt = replace(join, may_sit=purpose == pool, was_waiting=purpose == _OWN_SEAT)
            if outcome := await self._try(GameRequest(game_id, None, attempt, key=key)):
                return outcome
            if attempt.may_sit:
                tried.add(game_id)
            if game_id == own_game:
                own_game = None
        raise StoreUnavailable("Too many conflicts")

    async def _game_of_user(
        self, wanted: NewGame, creator: Creator, user_id: str | None
    ) -> str | None:
        """The game in this queue, if any, at which a user is still waiting."""
        if not (creator.app and user_id):
            return None
        page = await self._listing.page(Filter(creator.app, False, wanted.tag, user_id), None, 19)
        for game in page.games:
            if game.is_quick_match and game.tag == wanted.tag and game.match.status == "waiting":
                return game.id
        return None

    async def _open_game(
        self, pool: str, wanted: NewGame, creator: Creator, tried: set[str], seconds: int
    ) -> str:
        """The game being filled. If it has already refused this caller, a new one."""
        value = await self._indexes.swap(pool, "", f"{_NO_GAME} {_new_id()}", seconds)
        current, upcoming = value.split()
        if current != _NO_GAME and current not in tried:
            return current
        if not await self._repository.find(upcoming):
            await self._creation.count(creator.counter, games=0)
            game = self._creation.build(wanted, creator, upcoming)
            game.is_quick_match = True
            if await self._creation.add(game):
                with suppress(Problem, StoreFull):  # There was room when this caller looked.
                    await self._creation.count(creator.counter)
        await self._indexes.swap(pool, value, f"{upcoming} {_new_id()}", seconds)
        return upcoming

    async def _try(self, request: GameRequest) -> Outcome | None:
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
