"""Creating games and rematches, under the rate limit."""

from collections.abc import Sequence
from typing import NamedTuple

from sevens_engine import HOST, HouseRules, Match, Occupant
from sevens_engine.table import Options
from sevens_service.games import tokens
from sevens_service.games.codec import changed_fields
from sevens_service.games.commands import LinkRematch, ReadAsPlayer
from sevens_service.games.game import Game
from sevens_service.games.idempotency import identity_of, read_receipt, write_receipt
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.tokens import FIRST_HOLDER, SeatGrant
from sevens_service.problems import Problem
from sevens_service.settings import Rate


class NewGame(NamedTuple):
    """The game that a creator asks for."""

    occupants: Sequence[Occupant]
    rules: HouseRules
    seed: str | None
    dealer: int | None
    options: Options

    def identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        seats = [
            identity_of(changed_fields(seat), name=None, bot=None, open=False)
            for seat in self.occupants
        ]
        rules = identity_of(
            self.rules.changed(),
            hands_to_win=1,
            leftover_points="none",
            opening_card="7D",
            voluntary_passes=0,
        )
        changed = changed_fields(self.options) | {"metadata": sorted(self.options.metadata.items())}
        options = identity_of(
            changed, auto_deal=False, auto_pass=False, turn_seconds=None, metadata=[]
        )
        return "create", seats, rules, self.seed, self.dealer, *options


class Creator(NamedTuple):
    """Who asks for a game: the holder of an API key, or else an address."""

    api_key: str
    address: str


class Creation:
    """Makes new games."""

    def __init__(self, games: Repository, rate_limit: Rate) -> None:
        self._games = games
        self._rate_limit = rate_limit

    async def create(self, wanted: NewGame, creator: Creator, key: str | None) -> Outcome:
        """A new game, or the one that this idempotency key has already made."""
        # An id that follows from the key lets a repeat find its game, on any shard.
        bits = tokens.key_digest(creator.api_key, key, 16) if key else tokens.new_secret()
        game_id = tokens.game_id(bits)
        digest = tokens.key_digest(f"create:{creator.api_key}", key) if key else None
        counted_as = tokens.derive(b"", f"creator:{creator.api_key or creator.address}", 8)
        players = len(wanted.occupants)
        while True:
            if digest and (stored := await self._games.find(game_id, digest)):
                read_receipt(stored.receipt or b"", wanted.identity())
                seen = await self._games.execute(GameRequest(game_id, None))
                return Outcome(seen.game, HOST, replayed=True)
            await self._count(counted_as)
            game = Game(
                Match.new(players, rules=wanted.rules, seed=wanted.seed, dealer=wanted.dealer),
                [*wanted.occupants],
                wanted.options,
                id=game_id,
                secret=tokens.new_secret(),
                creator=counted_as,
                holders=[FIRST_HOLDER] * players,
                created_at=self._games.clock(),
            )
            receipt = (digest, write_receipt(wanted.identity())) if digest else None
            if await self._games.add(game, receipt):
                return Outcome(game, HOST)

    async def rematch(self, game_id: str, token: str | None) -> tuple[str, Outcome]:
        """The one game that follows a finished one, and the caller's token for it."""
        while True:
            ended = await self._games.execute(GameRequest(game_id, token, ReadAsPlayer()))
            next_game_id = ended.game.next_game_id or await self._start_rematch(ended.game, token)
            if next_game_id:
                break
        secret, seat = _secret_of_rematch(ended.game, next_game_id), ended.viewer
        if isinstance(seat, int):
            holder = tokens.holder_in_rematch(ended.game.holders[seat])
            token = tokens.seat_token(secret, SeatGrant(seat, holder))
        else:
            token = tokens.host_token(secret)
        try:
            return token, await self._games.execute(GameRequest(next_game_id, token))
        except Problem as problem:
            if problem.code != "invalid_token":
                raise
            raise Problem(
                "seat_taken", f"Seat {seat} of the rematch has changed hands. You can watch it."
            ) from None

    async def _start_rematch(self, game: Game, token: str | None) -> str | None:
        """Store the next game, link to it, and return its id. None if the game has changed."""
        if game.match.status != "finished":
            raise Problem("game_not_finished", "Finish this game before you call a rematch.")
        # Callers who race on one version make one game. If a seat changes meanwhile, the game
        # made for the old seating is never linked to, and expires.
        purpose = f"rematch:{game.version}:{game.holders}"
        next_id = tokens.game_id(tokens.derive(game.secret, purpose))
        if not await self._games.find(next_id):
            await self._count(game.creator)
        rematch = Game(
            game.match.rematch(),
            [*game.occupants],
            game.options,
            id=next_id,
            secret=_secret_of_rematch(game, next_id),
            creator=game.creator,
            holders=[*map(tokens.holder_in_rematch, game.holders)],
            created_at=self._games.clock(),
        )
        await self._games.add(rematch)
        try:
            await self._games.execute(
                GameRequest(game.id, token, LinkRematch(next_id), game.version)
            )
        except Problem as problem:
            if problem.code != "stale_version":
                raise
            return None
        return next_id

    async def _count(self, creator: bytes) -> None:
        allowed, seconds = self._rate_limit
        count, seconds_left = await self._games.count_creation(creator, seconds)
        if count > allowed:
            raise Problem(
                "rate_limited",
                f"You may start {allowed} games in {seconds} s. Try again in {seconds_left} s.",
                retry_after=seconds_left,
            )


def _secret_of_rematch(game: Game, next_game_id: str) -> bytes:
    return tokens.derive(game.secret, f"secret:{next_game_id}")
