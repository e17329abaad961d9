"""Rematches: the one game that follows a finished game, with the same seats."""

from collections.abc import Collection

from sevens_engine.views import Person, Viewer
from sevens_service.games import tokens
from sevens_service.games.commands import LinkRematch, ReadAsPlayer
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.seat_commands import ComeBack
from sevens_service.games.tokens import SeatGrant
from sevens_service.lobby.creation import Creation
from sevens_service.problems import Problem


class Rematches:
    """Makes rematches, and gives each caller its token for one."""

    def __init__(
        self, handler: Handler, repository: Repository, creation: Creation, apps: Collection[str]
    ) -> None:
        self._handler = handler
        self._repository = repository
        self._creation = creation
        self._apps = apps

    async def rematch(self, game_id: str, token: str | None) -> tuple[str, Outcome]:
        """The one game that follows a finished one, and the caller's token for it."""
        while True:
            ended = await self._handler.execute(GameRequest(game_id, token, ReadAsPlayer()))
            next_game_id = ended.game.next_game_id or await self._start_rematch(ended, token)
            if next_game_id:
                break
        secret, seat = _secret_of_rematch(ended.game, next_game_id), ended.viewer
        if isinstance(seat, int):
            holder = tokens.holder_in_rematch(ended.game.holders[seat])
            token = tokens.seat_token(secret, SeatGrant(seat, holder))
        else:
            token = tokens.host_token(secret)
        try:
            return token, await self._handler.execute(GameRequest(next_game_id, token, ComeBack()))
        except Problem as problem:
            if problem.code != "invalid_token":
                raise
            raise Problem(
                "seat_taken", f"Seat {seat} of the rematch has changed hands. You can watch it."
            ) from None

    async def _start_rematch(self, ended: Outcome, token: str | None) -> str | None:
        """Store the next game, link to it, and return its id. None if the game has changed."""
        game = ended.game
        if game.match.status != "finished":
            raise Problem("game_not_finished", "Finish this game before you call a rematch.")
        if game.app and game.app not in self._apps:
            raise Problem("invalid_api_key", "This game's app has been removed from the server.")
        # Callers who race on one version make one game. If a seat changes meanwhile, the game
        # made for the old seating is never linked to, and expires.
        purpose = f"rematch:{game.version}:{game.holders}"
        next_id = tokens.game_id(tokens.derive(game.secret, purpose))
        if not await self._repository.find(next_id):
            await self._creation.count(game.creator)
            await self._creation.add(self._rematch_of(game, next_id, ended.viewer))
        try:
            link = GameRequest(game.id, token, LinkRematch(next_id), game.version)
            await self._handler.execute(link)
        except Problem as problem:
            if problem.code != "stale_version":
                raise
            return None
        return next_id

    def _rematch_of(self, game: Game, next_id: str, caller: Viewer) -> Game:
        people = [
            Person(away=person.away and seat != caller, user_id=person.user_id)
            for seat, person in enumerate(game.people)
        ]
        rematch = Game(
            game.match.rematch(),
            [*game.occupants],
            game.options,
            people=people,
            id=next_id,
            secret=_secret_of_rematch(game, next_id),
            creator=game.creator,
            holders=[*map(tokens.holder_in_rematch, game.holders)],
            created_at=self._creation.clock(),
            app=game.app,
            tag=game.tag,
        )
        rematch.start_clocks(rematch.created_at)
        return rematch


def _secret_of_rematch(game: Game, next_game_id: str) -> bytes:
    return tokens.derive(game.secret, f"secret:{next_game_id}")
