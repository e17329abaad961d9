"""Puts an export's games in a store, each with its place in the queues and the lists."""

import asyncio
import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from sevens_engine.events import Millis
from sevens_service.clock import Clock
from sevens_service.games import codec, indexing
from sevens_service.games.game import Game
from sevens_service.games.outages import Outages
from sevens_service.games.presence import LEASE_MILLIS, LEASES, Hold, lease_name
from sevens_service.storage import (
    Commit,
    Conflict,
    GameDamaged,
    GameTooNew,
    Store,
    Stored,
    StoreError,
    StoreUnavailable,
)
from sevens_service.transfer.erasures import Eraser
from sevens_service.transfer.lines import GameLine
from sevens_service.transfer.tally import Tally

ATTEMPTS = 10
"""A commit conflicts only if a running service has changed the game since it was read."""


class Arrival(NamedTuple):
    """A game's line, and the game in it."""

    line: GameLine
    game: Game


class GameImporter:
    """Each step is safe to repeat, so an import that was stopped is simply run again."""

    def __init__(
        self,
        store: Store,
        apps: Collection[str],
        last_served_at: Millis,
        clock: Clock,
        tally: Tally,
    ) -> None:
        self._store = store
        self._apps = apps
        self._last_served_at = last_served_at
        self._outages = Outages(store, clock)
        self._clock = clock
        self._tally = tally

    async def add(self, arrivals: Sequence[Arrival], eraser: Eraser) -> None:
        """Store each game that is missing, or that continues the one that is there."""
        waiting = [each for each in arrivals if each.line.expires_at > self._clock()]
        self._tally.games_expired += len(arrivals) - len(waiting)
        for _ in range(ATTEMPTS):
            if not (waiting := await self._try_adding(waiting, eraser)):
                return
        raise StoreUnavailable("its games keep changing")

    async def erase_stored(self, eraser: Eraser) -> None:
        """Take users out of the games that the store has already. It reads them all."""
        for _ in range(ATTEMPTS):
            conflicts: list[bool] = []
            async for games in self._store.transfer.games():
                commits = [
                    Commit(game.id, state, codec.encode_game(game), (), None, self._ttl(expires_at))
                    for game_id, expires_at, state, _, _ in games
                    if (game := _readable(game_id, state)) and eraser.erase_from_game(game)
                ]
                conflicts += filter(None, await self._commit(commits))
            if not conflicts:
                return
        raise StoreUnavailable("its games keep changing")

    async def _try_adding(self, arrivals: Sequence[Arrival], eraser: Eraser) -> list[Arrival]:
        """Returns those that met a conflict."""
        found = await self._store.load([(each.game.id, None) for each in arrivals])
        written, commits, receipts = [], [], {}
        for arrival, stored in zip(arrivals, found, strict=True):
            line, game = arrival
            before = await self._undamaged(game.id, stored)
            version = await self._version_to_continue(arrival, before) if before else 0
            if version is not None:
                erased = game.copy() if game.app else game
                state = codec.encode_game(erased) if eraser.erase_from_game(erased) else line.state
                ttl = self._ttl(line.expires_at)
                commits.append(Commit(game.id, before, state, line.log[version:], None, ttl))
                written.append(Arrival(line, erased))
            elif before and _is_same_version(game, before):
                receipts[game.id] = line.receipts  # An import may have stopped short of them.
        await self._index(written)
        conflicts = await self._commit(commits)
        again = {each.game.id for each, lost in zip(written, conflicts, strict=True) if lost}
        receipts |= {game.id: line.receipts for line, game in written if game.id not in again}
        await self._store.transfer.add_receipts({id: own for id, own in receipts.items() if own})
        self._tally.games += conflicts.count(False)
        self._tally.games_present += len(arrivals) - len(written)
        return [each for each in arrivals if each.game.id in again]

    async def _undamaged(self, game_id: str, stored: Stored | StoreError | None) -> bytes | None:
        """The state that the store has for a game. A damaged one makes way for its backup."""
        if not stored:
            return None
        try:
            if isinstance(stored, StoreError):
                raise stored
            with suppress(GameTooNew):
                codec.decode_game(game_id, stored.state)
        except GameDamaged:
            await self._store.delete(game_id)
            return None
        return stored.state

    async def _version_to_continue(self, arrival: Arrival, state: bytes) -> int | None:
        """The stored game's version, if the arriving one is later and has the same history."""
        line, game = arrival
        if not (here := _readable(game.id, state)):
            return None
        is_same_game = here.secret == game.secret
        if is_same_game and game.revision <= here.revision:
            return None
        log = await self._store.read_log(game.id, 0, here.version) if here.version else []
        if is_same_game and log == line.log[: here.version]:
            return here.version
        self._tally.warnings.append(f"Game {game.id} went another way here, and is left as it is.")
        return None

    async def _index(self, arrivals: Sequence[Arrival]) -> None:
        """As for any commit, the tasks and the list entries come first."""
        indexes, now = self._store.indexes, self._clock()
        entries: list[tuple[str, str]] = []
        enqueuing, leases, has_clocks = [], set(), False
        for line, game in arrivals:
            lists, entry = _lists_of(game), indexing.list_entry(game)
            entries += ((name, entry) for name in lists)
            tasks = self._tasks_of(game, line.webhooks, now)
            if lists:
                tasks[indexing.LIST_CLEANUP] = game.expires_at
            notes = {indexing.LIST_CLEANUP: [" ".join(f"{name}:{entry}" for name in lists)]}
            enqueuing += [
                indexes.enqueue(queue, game.id, due, game.version, now, notes.get(queue, ()))
                for queue, due in tasks.items()
            ]
            has_clocks = has_clocks or bool(game.next_timer() or game.patience_deadline)
            # The workers that held its seats connected are gone, so their leases will run out.
            for connection in (each for person in game.people for each in person.connections):
                leases.add(lease := connection.partition(".")[0])
                entries.append((lease_name(lease), Hold(game.id, None, connection).entry))
        enqueuing += [
            indexes.enqueue(LEASES, each, now + LEASE_MILLIS, 0, 0, ()) for each in leases
        ]
        await asyncio.gather(self._store.transfer.add_to_lists(entries), *enqueuing)
        if has_clocks:
            await self._outages.note_outage_since(self._last_served_at)

    def _tasks_of(self, game: Game, webhooks: Sequence[str], now: Millis) -> dict[str, Millis]:
        tasks = {indexing.webhook_queue(game.app or "", kind): now for kind in webhooks}
        if game.restarts_late_turns and (timer := game.next_timer()):
            tasks[indexing.timer_queue(game.app if game.app in self._apps else None)] = timer
        if game.pending_result:
            tasks[indexing.ARCHIVING] = game.changed_at
        return tasks

    async def _commit(self, commits: Sequence[Commit]) -> list[bool]:
        """Says which met a conflict, and raises any other error."""
        errors = await self._store.commit(commits) if commits else []
        for error in errors:
            if error and not isinstance(error, Conflict):
                raise error
        return [*map(bool, errors)]

    def _ttl(self, expires_at: Millis) -> int:
        return max(math.ceil((expires_at - self._clock()) / 1000), 1)


def _readable(game_id: str, state: bytes) -> Game | None:
    try:
        return codec.decode_game(game_id, state)
    except (GameDamaged, GameTooNew):
        return None


def _is_same_version(game: Game, state: bytes) -> bool:
    here = _readable(game.id, state)
    history = game.secret, game.version, game.log_checksum
    return here is not None and (here.secret, here.version, here.log_checksum) == history


def _lists_of(game: Game) -> frozenset[str]:
    """A deleted game's copy, which only waits for the archive, is in none."""
    if game.pending_result not in (None, game.id):
        return frozenset()
    return indexing.lists_of(game) | indexing.alias_lists_of(game)
