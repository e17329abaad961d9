"""Rematches: the one game that follows a finished game, with the same seats."""

from collections.abc import Collection
from dataclasses import dataclass

from sevens_engine import HOST
from sevens_engine.events import Event, Millis
from sevens_engine.views import Person, Viewer
from sevens_service.games import tokens
from sevens_service.games.commands import Command, ReadAsPlayer
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.seat_commands import ChangeSeat, take_reserved_seat
from sevens_service.games.tokens import SeatGrant
from sevens_service.lobby.creation import Creation
from sevens_service.problems import Problem


@dataclass(slots=True)
class _Link(Command):
    """Link a finished game to its rematch, which is already stored."""

    next_game_id: str

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        if not game.next_game_id:
            game.next_game_id = self.next_game_id
            game.log(Event("rematched", now))


@dataclass(slots=True)
class _Accept(Command):
    """Take one's seat in a rematch. The caller's token for the game before is its authority."""

    needs_token = False

    grant: SeatGrant

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        if (seat := game.seat_of(self.grant)) is None:
            return
        if game.people[seat].reserved:
            take_reserved_seat(game, seat, now)
        elif game.people[seat].away and game.match.status != "finished":
            ChangeSeat(seat, {"away": False}).apply(game, seat, now)


@dataclass(slots=True)
class _Decline(Command):
    """Give up one's reserved seat in a rematch."""

    needs_token = False

    grant: SeatGrant

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        if (seat := game.seat_of(self.grant)) is None or game.occupants[seat].bot:
            if game.options.private and game.match.status != "waiting":  # The answer shows it.
                raise Problem("no_rematch", "The rematch has started without you.")
            return
        if not game.people[seat].reserved:
            raise Problem("no_rematch", "You are seated in the rematch. Leave it there, or resign.")
        game.vacate(seat, now)


class Rematches:
    """Makes rematches, and gives each caller its token for one."""

    def __init__(
        self, handler: Handler, repository: Repository, creation: Creation, apps: Collection[str]
    ) -> None:
        self._handler = handler
        self._repository = repository
        self._creation = creation
        self._apps = apps

    async def call(self, game_id: str, token: str | None) -> tuple[str, Outcome]:
        """The one game that follows a finished one, and the caller's token for it."""
        ended = await self._handler.execute(GameRequest(game_id, token, ReadAsPlayer()))
        game, seat = ended.game, ended.viewer
        next_id = game.next_game_id or await self._start(game, seat, token)
        secret = _secret_of_rematch(game, next_id)
        if not isinstance(seat, int):
            token = tokens.host_token(secret)
            return token, await self._handler.execute(GameRequest(next_id, token))
        grant = SeatGrant(seat, _holders_in_rematch(game)[seat])
        await self._handler.execute(GameRequest(next_id, None, _Accept(grant)))
        token = tokens.seat_token(secret, grant)
        try:
            return token, await self._handler.execute(GameRequest(next_id, token))
        except Problem as problem:
            if problem.code != "invalid_token":
                raise
            raise Problem("seat_taken", "You no longer have a seat in the rematch.") from None

    async def decline(self, game_id: str, token: str | None) -> Outcome:
        """Open the seat that a rematch has reserved for the caller. Returns the rematch."""
        ended = await self._handler.execute(GameRequest(game_id, token, ReadAsPlayer()))
        game, seat = ended.game, ended.viewer
        if not game.next_game_id:
            raise Problem("no_rematch", "Nobody has called a rematch of this game.")
        if not isinstance(seat, int):
            raise Problem("forbidden", "Only a seat may decline. The host opens seats there.")
        decline = _Decline(SeatGrant(seat, _holders_in_rematch(game)[seat]))
        try:
            return await self._handler.execute(GameRequest(game.next_game_id, None, decline))
        except Problem as problem:
            if problem.code != "game_not_found":
                raise
            raise Problem("no_rematch", "The rematch has been deleted, or has expired.") from None

    async def _start(self, game: Game, caller: Viewer, token: str | None) -> str:
        """Store the next game, link to it, and return its id. Callers who race make one game."""
        if game.match.status != "finished":
            raise Problem("game_not_finished", "Finish this game before you call a rematch.")
        if game.app and game.app not in self._apps:
            raise Problem("invalid_api_key", "This game's app has been removed from the server.")
        # With the holders in it, a seating that the store has lost has no tokens for this game.
        purpose = f"rematch:{game.final_holders or game.holders}"
        next_id = tokens.game_id(tokens.derive(game.secret, purpose))
        if not await self._repository.find(next_id):
            await self._creation.count(game.creator)
            await self._creation.add(self._rematch_of(game, next_id, caller))
        linked = await self._handler.execute(GameRequest(game.id, token, _Link(next_id)))
        return linked.game.next_game_id or next_id

    def _rematch_of(self, game: Game, next_id: str, caller: Viewer) -> Game:
        people = [
            Person(
                away=person.away and caller == HOST,
                is_absent=person.is_absent and caller == HOST,
                user_id=person.user_id,
                reserved=caller not in (HOST, seat) and not (occupant.bot or occupant.open),
            )
            for seat, (occupant, person) in enumerate(zip(game.occupants, game.people, strict=True))
        ]
        rematch = Game(
            game.match.rematch(),
            [*game.occupants],
            game.options,
            people=people,
            id=next_id,
            secret=_secret_of_rematch(game, next_id),
            creator=game.creator,
            holders=_holders_in_rematch(game),
            created_at=self._creation.clock(),
            app=game.app,
            tag=game.tag,
        )
        rematch.inherit_aliases(game)
        rematch.start_clocks(rematch.created_at)
        return rematch


def _holders_in_rematch(game: Game) -> list[int]:
    return [*map(tokens.holder_in_rematch, game.final_holders or game.holders)]


def _secret_of_rematch(game: Game, next_game_id: str) -> bytes:
    return tokens.derive(game.secret, f"secret:{next_game_id}")
