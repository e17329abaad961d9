"""Bulk requests: many games made, or many records read, in a few round trips to the store.

Each entry succeeds or fails alone. Once a request's meter has run out, the rest are refused.
"""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sevens_engine import HOST, SPECTATOR
from sevens_engine.events import Event
from sevens_engine.shapes import Record
from sevens_service.games.cpu_budget import Meter, in_slices
from sevens_service.games.game import Game
from sevens_service.games.idempotency import read_receipt, write_receipt
from sevens_service.games.repository import Repository
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.lobby.creation import Creation, Creator, NewGame, id_and_digest
from sevens_service.problems import Problem
from sevens_service.storage import GameDamaged, GameTooNew, Stored, StoreUnavailable

CHUNK_EVENTS = 2500
"""About how many events are encoded or decoded with no turn for other requests."""
EVENTS_FOR_A_STATE = 20
"""A game's state costs about as much as this many."""
STORE_SECONDS_AN_EVENT = 6e-6
"""An estimate of what a store spends on writing one, which no meter sees. SQLite's is the most."""


class _Entry(NamedTuple):
    """One game of a bulk creation."""

    wanted: NewGame | Problem
    game_id: str
    key_digest: bytes | None
    identity: object

    def receipt(self) -> tuple[bytes, bytes] | None:
        return (self.key_digest, write_receipt(self.identity)) if self.key_digest else None


class BulkCreation:
    """One request for many games. Its results and its games are kept by their place in it."""

    def __init__(
        self, games: Repository, creation: Creation, creator: Creator, meter: Meter
    ) -> None:
        self._games = games
        self._creation = creation
        self._creator = creator
        self._meter = meter
        self._entries: list[_Entry] = []
        self._results: dict[int, Outcome | Failure] = {}

    async def run(
        self, wanted: Sequence[NewGame | Problem], key: str | None
    ) -> list[Outcome | Failure]:
        """Make each game that this key has not made yet. A `Problem` is an invalid entry."""
        async for place, each in in_slices(enumerate(wanted)):
            # No header can hold a newline, so a plain creation cannot use this key.
            own_key = key and f"{key}\n{place}"
            identity = len(wanted), each.identity() if key and isinstance(each, NewGame) else None
            self._entries.append(_Entry(each, *id_and_digest(self._creator, own_key), identity))
        places = range(len(wanted))
        # The look at the rate limit spares the work on games that it would refuse.
        (room, refusal), _ = await asyncio.gather(
            self._creation.reserve(self._creator.counter, 0),
            self._meter.run(self._find_made(places if key else ())),
        )
        built = await self._build(room, refusal)
        await self._store(await self._count(built))
        # A copy of this request may have stored some of them first.
        await self._find_made([place for place in places if place not in self._results])
        return [self._results.get(place) or StoreUnavailable("A conflict") for place in places]

    async def _find_made(self, places: Sequence[int]) -> None:
        """Answer the entries that the key has already made. Refuses a key that is reused."""
        if not places:
            return
        entries, made = self._entries, []
        lookups = [(entries[place].game_id, entries[place].key_digest) for place in places]
        for place, stored in zip(places, await self._games.find_many(lookups), strict=True):
            if isinstance(stored, Stored):
                read_receipt(stored.receipt or b"", entries[place].identity)
                made.append(place)
            elif stored:
                self._results[place] = stored
        reads = [GameRequest(entries[place].game_id, None) for place in made]
        for place, seen in zip(made, await self._games.execute_many(reads), strict=True):
            self._results[place] = (
                Outcome(seen.game, HOST, replayed=True) if isinstance(seen, Outcome) else seen
            )

    async def _build(self, room: int, refusal: Problem) -> dict[int, Game]:
        built: dict[int, Game] = {}
        async for place, entry in in_slices(enumerate(self._entries)):
            if place in self._results:
                continue
            if isinstance(entry.wanted, Problem):
                self._results[place] = entry.wanted
            elif len(built) >= room:
                self._results[place] = refusal
            else:
                try:
                    built[place] = await self._start(entry.wanted, entry.game_id)
                except Problem as problem:
                    self._results[place] = problem.with_traceback(None)
        return built

    async def _start(self, wanted: NewGame, game_id: str) -> Game:
        """A game after its automatic steps."""
        self._meter.check()
        game = self._creation.build(wanted, self._creator, game_id)
        if game.match.status == "waiting" and game.is_due(game.created_at):
            game.step(game.created_at)  # A deal is quick, and need not queue behind bots.
        if game.is_due(game.created_at):
            async with self._meter.budget.long_work:
                self._meter.check()
                await self._games.start(game, self._meter.charge)
        self._meter.charge(STORE_SECONDS_AN_EVENT * game.version)
        return game

    async def _count(self, built: dict[int, Game]) -> dict[int, Game]:
        """Count the games against the rate limit, and return those that it allows."""
        if built:
            room, refusal = await self._creation.reserve(self._creator.counter, len(built))
            for place in [*built][room:]:
                self._results[place] = refusal
                del built[place]
        return built

    async def _store(self, games: Mapping[int, Game]) -> None:
        async def add(chunk: Mapping[int, Game]) -> None:
            new = [(game, self._entries[place].receipt()) for place, game in chunk.items()]
            for place, added in zip(chunk, await self._games.add_many(new), strict=True):
                if added:
                    self._results[place] = Outcome(chunk[place], HOST) if added is True else added

        # No chunk waits for the one before, so a store that is down costs one time-out.
        adding = []
        for chunk in _chunks(games):
            adding.append(asyncio.create_task(self._meter.run(add(chunk))))
            await asyncio.sleep(0)
        await asyncio.gather(*adding)


async def read_records(
    games: Repository, game_ids: Sequence[str], meter: Meter
) -> list[Record | Failure]:
    """Each game's record, as a spectator sees it."""

    async def read_log(game: Game) -> list[Event] | Failure:
        try:
            meter.check()
            return await games.read_log(game, 0, game.version)
        except (Problem, GameDamaged, GameTooNew) as failure:
            return failure

    seen = await games.execute_many([GameRequest(game_id, None) for game_id in game_ids])
    found = {place: each.game for place, each in enumerate(seen) if isinstance(each, Outcome)}
    results: dict[int, Record | Failure] = {
        place: each for place, each in enumerate(seen) if not isinstance(each, Outcome)
    }
    for chunk in _chunks(found):
        logs = await asyncio.gather(*(meter.run(read_log(game)) for game in chunk.values()))
        async for (place, game), log in in_slices(zip(chunk.items(), logs, strict=True)):
            results[place] = game.record(SPECTATOR, log, game.id) if isinstance(log, list) else log
    return [results[place] for place in range(len(seen))]


def _chunks(games: Mapping[int, Game]) -> Iterator[dict[int, Game]]:
    chunk: dict[int, Game] = {}
    events = 0
    for place, game in games.items():
        chunk[place] = game
        events += EVENTS_FOR_A_STATE + game.version
        if events >= CHUNK_EVENTS:
            yield chunk
            chunk, events = {}, 0
    if chunk:
        yield chunk
