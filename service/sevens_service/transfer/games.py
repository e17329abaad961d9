"""Puts an export's games in a store, each with its place in the queues and the lists."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sevens_engine.events import Millis
from sevens_service.clock import Clock
from sevens_service.games import codec, indexing
from sevens_service.games.game import Game
from sevens_service.games.outages import Outages
from sevens_service.games.presence import LEASE_MILLIS, LEASES, Hold, lease_name
from sevens_service.storage import GameDamaged, GameTooNew, Store, StoreUnavailable
from sevens_service.storage.transfer import NewTask, WholeGame
from sevens_service.transfer.erasures import Eraser
from sevens_service.transfer.lines import GameLine
from sevens_service.transfer.tally import Tally

ATTEMPTS = 10
"""A write conflicts only if a running service has changed the game since it was read."""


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
        now = self._clock()
        self._tally.games_expired += sum(each.line.expires_at <= now for each in arrivals)
        # An export of Redis may have read a game twice.
        waiting = [
            *{each.game.id: each for each in arrivals if each.line.expires_at > now}.values()
        ]
        for _ in range(ATTEMPTS):
            if not (waiting := waiting and await self._try_adding(waiting, eraser)):
                return
        raise StoreUnavailable("its games keep changing")

    async def erase_stored(self, eraser: Eraser) -> None:
        """Take users out of the games that the store has already. It reads them all."""
        for _ in range(ATTEMPTS):
            conflicts: set[str] = set()
            async for found in self._store.transfer.games():
                erased = [
                    whole._replace(state=codec.encode_game(game))
                    for whole in found
                    if (game := _readable(whole.id, whole.state)) and eraser.erase_from_game(game)
                ]
                if erased:
                    before = {whole.id: whole.state for whole in found}
                    conflicts |= await self._store.transfer.put(erased, before, self._clock())
            if not conflicts:
                return
        raise StoreUnavailable("its games keep changing")

    async def _try_adding(self, arrivals: Sequence[Arrival], eraser: Eraser) -> list[Arrival]:
        """Returns those that met a conflict."""
        before = await self._store.transfer.states([each.game.id for each in arrivals])
        wanted = [each for each in arrivals if await self._is_wanted(each, before)]
        self._tally.games_present += len(arrivals) - len(wanted)
        if not wanted:
            return []
        games = [_erased(each, eraser) for each in wanted]
        await self._index(games)
        wholes = [WholeGame(g.id, g.expires_at, g.state, g.log, g.receipts) for g, _ in games]
        conflicts = await self._store.transfer.put(wholes, before, self._clock())
        self._tally.games += len(wanted) - len(conflicts)
        return [each for each in wanted if each.game.id in conflicts]

    async def _is_wanted(self, arrival: Arrival, before: dict[str, bytes]) -> bool:
        """Whether the game is missing, or is a later version of the stored one's history.

        A stored game that is damaged is deleted, from `before` too, to make way for its backup.
        """
        line, game = arrival
        if game.id not in before:
            return True
        try:
            here = codec.decode_game(game.id, before[game.id])
        except GameTooNew:
            return False
        except GameDamaged:
            await self._store.delete(game.id)
            del before[game.id]
            return True
        if here.secret == game.secret:
            if game.revision <= here.revision:
                return False
            log = await self._store.read_log(game.id, 0, here.version) if here.version else []
            if log == line.log[: here.version]:
                return True
        self._tally.warnings.append(f"Game {game.id} went another way here, and is left as it is.")
        return False

    async def _index(self, arrivals: Sequence[Arrival]) -> None:
        """As for any commit, the tasks and the list entries come first."""
        now, tasks, entries = self._clock(), list[NewTask](), list[tuple[str, str]]()
        for line, game in arrivals:
            for queue, due in self._tasks_of(game, line.webhooks, now).items():
                tasks.append(NewTask(queue, game.id, due, game.version))
            if lists := _lists_of(game):
                entry = indexing.list_entry(game)
                entries += [(name, entry) for name in lists]
                notes = " ".join([f"{name}:{entry}" for name in lists])
                tasks.append(
                    NewTask(indexing.LIST_CLEANUP, game.id, game.expires_at, game.version, notes)
                )
            # The workers that held its seats connected are gone, so their leases will run out.
            for connection in (each for person in game.people for each in person.connections):
                lease = connection.partition(".")[0]
                tasks.append(NewTask(LEASES, lease, now + LEASE_MILLIS))
                entries.append((lease_name(lease), Hold(game.id, None, connection).entry))
        transfer = self._store.transfer
        await asyncio.gather(transfer.add_to_lists(entries), transfer.enqueue(tasks, now))
        if any(game.next_timer() or game.patience_deadline for _, game in arrivals):
            await self._outages.note_outage_since(self._last_served_at)

    def _tasks_of(self, game: Game, webhooks: Sequence[str], now: Millis) -> dict[str, Millis]:
        tasks = {indexing.webhook_queue(game.app or "", kind): now for kind in webhooks}
        if game.restarts_late_turns and (timer := game.next_timer()):
            tasks[indexing.timer_queue(game.app if game.app in self._apps else None)] = timer
        if game.pending_result:
            tasks[indexing.ARCHIVING] = min(game.changed_at, now)
        return tasks


def _erased(arrival: Arrival, eraser: Eraser) -> Arrival:
    """An arrival less any erased user. The original stays as it is, for another attempt."""
    if not (arrival.game.app and eraser.erase_from_game(game := arrival.game.copy())):
        return arrival
    return Arrival(replace(arrival.line, state=codec.encode_game(game)), game)


def _readable(game_id: str, state: bytes) -> Game | None:
    try:
        return codec.decode_game(game_id, state)
    except (GameDamaged, GameTooNew):
        return None


def _lists_of(game: Game) -> frozenset[str]:
    """A deleted game's copy, which only waits for the archive, is in none."""
    if game.pending_result not in (None, game.id):
        return frozenset()
    return indexing.lists_of(game) | indexing.alias_lists_of(game)
