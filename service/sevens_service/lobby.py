"""Where games come from: creation and rematches, under the rate limit."""

from collections.abc import Sequence
from typing import NamedTuple

from sevens_engine import HOST, HouseRules, Match, Occupant
from sevens_service import events, tokens
from sevens_service.codec import rules_fields
from sevens_service.commands import LookAsPlayer, NameRematch
from sevens_service.game import Game, Options
from sevens_service.problems import Problem
from sevens_service.receipts import read_receipt, write_receipt
from sevens_service.settings import Rate
from sevens_service.store import Stored
from sevens_service.transact import Games, Outcome, Request


class Setup(NamedTuple):
    """The game that a creator asks for."""

    occupants: Sequence[Occupant]
    rules: HouseRules
    seed: str | None
    dealer: int | None
    options: Options

    def identity(self) -> tuple[object, ...]:
        """What makes two requests under one idempotency key the same. Its digest is stored."""
        *switches, metadata = self.options
        chosen = self.occupants, rules_fields(self.rules), self.seed, self.dealer
        return "create", *chosen, *switches, sorted(metadata.items())


class Creator(NamedTuple):
    """Who asks for a game: the holder of an API key, or else an address."""

    api_key: str
    address: str


class Lobby:
    """Makes new games."""

    def __init__(self, games: Games, rate_limit: Rate) -> None:
        self._games = games
        self._rate_limit = rate_limit

    def create(self, setup: Setup, creator: Creator, key: str | None) -> Outcome:
        """A new game, or the one that this key has already made."""
        # An id that follows from the key lets a repeat find its game, on any shard.
        bits = tokens.key_digest(creator.api_key, key, 16) if key else tokens.new_secret()
        game_id = tokens.game_id(bits)
        digest = tokens.key_digest(f"create:{creator.api_key}", key) if key else None
        counted_as = tokens.derive(b"", f"creator:{creator.api_key or creator.address}", 8)
        while True:
            if digest and (repeat := self._repeat(game_id, digest, setup)):
                return repeat
            self._count(counted_as)
            players = len(setup.occupants)
            match = Match.new(players, rules=setup.rules, seed=setup.seed, dealer=setup.dealer)
            secret, now = tokens.new_secret(), events.now()
            game = Game.new(game_id, secret, counted_as, match, setup.options, setup.occupants, now)
            if self._games.add(game, (digest, write_receipt(setup.identity())) if digest else None):
                return Outcome(game, HOST)

    def rematch(self, game_id: str, token: str | None) -> tuple[str, Outcome]:
        """The one game that follows a finished one, and the caller's token for it."""
        while True:
            seen = self._games.transact(Request(game_id, token, LookAsPlayer()))
            if next_game_id := seen.game.next_game_id or self._start_rematch(seen.game, token):
                break
        secret = _secret_of_rematch(seen.game, next_game_id)
        seat = seen.viewer
        if isinstance(seat, int):
            token = tokens.seat_token(secret, seat, generation=0)
        else:
            token = tokens.host_token(secret)
        try:
            return token, self._games.transact(Request(next_game_id, token))
        except Problem as problem:
            if problem.code != "invalid_token":
                raise
            raise Problem(
                "seat_taken", f"Seat {seat} of the rematch has changed hands. You can watch it."
            ) from None

    def _repeat(self, game_id: str, digest: bytes, setup: Setup) -> Outcome | None:
        [stored] = self._games.store.load([(game_id, digest)])
        if isinstance(stored, Problem):
            raise stored
        if not isinstance(stored, Stored):
            return None
        read_receipt(stored.receipt or b"", setup.identity())
        return Outcome(self._games.transact(Request(game_id, None)).game, HOST, replayed=True)

    def _start_rematch(self, game: Game, token: str | None) -> str | None:
        """Store the next game, then point to it. Nothing, if the game changed in between."""
        ended = game.match
        if ended.status != "finished":
            raise Problem("game_not_finished", "Finish this game before you call a rematch.")
        # Callers who race on one version make one game. If a seat changes meanwhile, the game
        # made for the old seating is never pointed to, and expires.
        next_id = tokens.game_id(tokens.derive(game.secret, f"rematch:{game.version}"))
        if self._games.store.load([(next_id, None)]) == [None]:
            self._count(game.creator)
        dealer = (ended.dealer + 1) % ended.players
        match = Match.new(ended.players, rules=ended.rules, dealer=dealer)
        secret, now = _secret_of_rematch(game, next_id), events.now()
        self._games.add(
            Game.new(next_id, secret, game.creator, match, game.options, game.occupants, now)
        )
        try:
            self._games.transact(Request(game.id, token, NameRematch(next_id), game.version))
        except Problem as problem:
            if problem.code != "stale_version":
                raise
            return None
        return next_id

    def _count(self, creator: bytes) -> None:
        allowed, seconds = self._rate_limit
        count, seconds_left = self._games.store.count(creator.hex(), seconds)
        if count > allowed:
            raise Problem(
                "rate_limited",
                f"You may start {allowed} games in {seconds} s. Try again in {seconds_left} s.",
                retry_after=seconds_left,
            )


def _secret_of_rematch(game: Game, next_game_id: str) -> bytes:
    return tokens.derive(game.secret, f"secret:{next_game_id}")
