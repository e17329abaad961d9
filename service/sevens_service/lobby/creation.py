"""Creating games, under the rate limit."""

from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sevens_engine import HOST, HouseRules, Illegal, Match, Occupant
from sevens_engine.cards import Move
from sevens_engine.seating import DROP
from sevens_engine.table import Start
from sevens_engine.views import Options, Person
from sevens_service.clock import Clock
from sevens_service.games import tokens
from sevens_service.games.codec import changed_fields
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.idempotency import identity_of, read_receipt, write_receipt
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.games.tokens import FIRST_HOLDER
from sevens_service.problems import Problem, invalid
from sevens_service.settings import Rate
from sevens_service.storage import Conflict, Store


class Setup(NamedTuple):
    """A position to start from: the first hand, stacked if `hands` is given, and moves in it."""

    hands: Sequence[Sequence[str]] | None
    moves: Sequence[Move]

    def apply(self, game: Game) -> None:
        """Deal and move in a new game. Raises `invalid_request` for what the rules forbid."""
        field = "setup.hands"
        try:
            game.deal(self.hands, game.created_at)
            for place, move in enumerate(self.moves):
                field = f"setup.moves.{place}"
                if game.match.status != "playing":
                    raise invalid(field, "The hand is over before this move.")
                game.move(move, game.created_at)
        except Illegal as illegal:
            raise invalid(field, illegal.message) from None


class NewGame(NamedTuple):
    """The game that a creator asks for."""

    occupants: Sequence[Occupant]
    rules: HouseRules
    seed: str | None
    dealer: int | None
    options: Options
    user_ids: Sequence[str | None] = ()
    """One for each seat, or none at all."""
    tag: str | None = None
    start_after_seconds: int | None = None
    open_seats: str = DROP
    setup: Setup | None = None
    reserved: Sequence[int] = ()
    """The seats that are kept for their users."""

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
        changed = changed_fields(self.options) | changed_fields(self)
        changed["metadata"] = sorted(self.options.metadata.items())
        options = identity_of(
            changed, auto_deal=False, auto_pass=False, turn_seconds=None, metadata=[]
        )
        return "create", seats, rules, self.seed, self.dealer, *options


class Creator(NamedTuple):
    """Who asks for a game: an app, the holder of an API key, or else an address."""

    app: str | None
    api_key: str
    address: str

    @property
    def owner(self) -> str:
        """Whose idempotency keys these are. No API key holds a newline, so none is an app's."""
        return f"app\n{self.app}" if self.app else self.api_key

    @property
    def counter(self) -> bytes:
        """Whose rate limit a new game counts against, and whose share of a worker it uses."""
        return _counter_of(self.owner or self.address)


@lru_cache(maxsize=4096)
def _counter_of(name: str) -> bytes:
    return tokens.derive(b"", f"creator:{name}", 8)


class Creation:
    """Makes new games."""

    def __init__(
        self, handler: Handler, repository: Repository, store: Store, rate_limit: Rate, clock: Clock
    ) -> None:
        self.clock = clock
        self._handler = handler
        self._repository = repository
        self._store = store
        self._rate_limit = rate_limit

    async def create(self, wanted: NewGame, creator: Creator, key: str | None) -> Outcome:
        """A new game, or the one that this idempotency key has already made."""

        async def build(game_id: str) -> Game:
            return self.build(wanted, creator, game_id)

        return await self.create_once(build, wanted.identity(), creator, key)

    async def create_once(
        self,
        build: Callable[[str], Awaitable[Game]],
        identity: object,
        creator: Creator,
        key: str | None,
    ) -> Outcome:
        """Count and store the game that `build` makes for an id, unless the key has made it."""
        game_id, digest = id_and_digest(creator, key)
        while True:
            if digest and (stored := await self._repository.find(game_id, digest)):
                read_receipt(stored.receipt or b"", identity)
                seen = await self._handler.execute(GameRequest(game_id))
                return Outcome(seen.game, HOST, replayed=True)
            game = await build(game_id)
            await self.count(creator.counter)
            if await self.add(game, (digest, write_receipt(identity)) if digest else None):
                return Outcome(game, HOST)

    async def add(self, game: Game, receipt: tuple[bytes, bytes] | None = None) -> bool:
        """Store a new game, unless its id is taken."""
        try:
            await self._repository.commit(await self._handler.start(game, receipt))
        except Conflict:
            return False
        return True

    def build(self, wanted: NewGame, creator: Creator, game_id: str) -> Game:
        """The game that is asked for, not yet stored."""
        if wanted.options.leaderboard and not creator.app:
            raise Problem("forbidden", "Only an app has leaderboards. Send a key of SEVENS_APPS.")
        players, now = len(wanted.occupants), self.clock()
        seed = wanted.seed or None  # Only here: stored receipts tell an empty seed from none.
        game = Game(
            Match.new(players, rules=wanted.rules, seed=seed, dealer=wanted.dealer),
            [*wanted.occupants],
            wanted.options,
            people=[
                Person(user_id=user_id, reserved=seat in wanted.reserved)
                for seat, user_id in enumerate(wanted.user_ids)
            ],
            id=game_id,
            secret=tokens.new_secret(),
            creator=creator.counter,
            holders=[FIRST_HOLDER] * players,
            created_at=now,
            app=creator.app,
            tag=wanted.tag,
        )
        if wanted.start_after_seconds:
            game.start = Start(now + 1000 * wanted.start_after_seconds, wanted.open_seats)
        game.start_clocks(now)
        if wanted.setup:
            wanted.setup.apply(game)
        return game

    async def count(self, counter: bytes, games: int = 1) -> None:
        """Count new games, or with 0, only look. Raises `rate_limited` if there is no room."""
        room, refusal = await self.reserve(counter, games)
        if room < max(games, 1):
            raise refusal

    async def reserve(self, counter: bytes, games: int) -> tuple[int, Problem]:
        """Count new games. Returns the room that there was, and the refusal of any past it."""
        allowed, seconds = self._rate_limit
        count, seconds_left = await self._store.count(counter.hex(), seconds, games)
        return max(allowed - (count - games), 0), Problem(
            "rate_limited",
            f"You may start {allowed} games in {seconds} s. Try again in {seconds_left} s.",
            retry_after=seconds_left,
        )


def id_and_digest(creator: Creator, key: str | None) -> tuple[str, bytes | None]:
    """A new game's id, and the digest under which its receipt is kept, if there is a key."""
    if not key:
        return tokens.game_id(tokens.new_secret()), None
    # An id that follows from the key lets a repeat find its game, on any shard.
    game_id = tokens.game_id(tokens.key_digest(creator.owner, key, 16))
    return game_id, tokens.key_digest(f"create:{creator.owner}", key)
