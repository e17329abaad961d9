"""Writes a store and its archive to a file. The service may be running meanwhile."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from sevens_service.apps import WEBHOOK_TYPES
from sevens_service.clock import system_clock
from sevens_service.games import codec
from sevens_service.games.game import Game
from sevens_service.games.indexing import webhook_queue
from sevens_service.games.outages import Outages
from sevens_service.games.tokens import is_game_id
from sevens_service.history.erasure import read_erasures
from sevens_service.settings import Settings
from sevens_service.storage import GameDamaged, GameTooNew, Store
from sevens_service.storage.sqlite.store import FILE_NAME
from sevens_service.storage.transfer import WholeGame
from sevens_service.transfer.lines import (
    FORMAT,
    End,
    ErasureLine,
    GameLine,
    Header,
    Line,
    RegisterLine,
    ResultLine,
    TransferError,
    encode_lines,
)
from sevens_service.transfer.opening import opened
from sevens_service.transfer.tally import Tally

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive

RESULTS_PER_READ = 200
WORKERS_REGISTERS = "uptime:", "presence:"
"""These tell of the workers that served the store, and mean nothing in another."""


async def export_to(file: BinaryIO, settings: Settings, tally: Tally) -> None:
    """Raises `TransferError` or `StartupError` if it cannot."""
    # A mistyped folder must not pass for a store with no games.
    if not settings.redis_url and not (settings.data_dir / FILE_NAME).exists():
        raise TransferError(
            f"There is no store in {settings.data_dir}. Name one with --data-dir or --redis-url."
        )
    if settings.redis_url and not settings.archive_url:
        tally.warnings.append("SEVENS_ARCHIVE_URL is not set, so no results are exported.")
    # An export is the way out of a Redis that can lose games.
    async with opened(replace(settings, allow_data_loss=True)) as (store, archive):
        export = _Export(store, archive, tally)
        file.write(encode_lines([await export.header()]))
        count = 1
        async for lines in export.lines():
            file.write(encode_lines(lines))
            count += len(lines)
        file.write(encode_lines([End(count)]))


class _Export:
    def __init__(self, store: Store, archive: "Archive | None", tally: Tally) -> None:
        self._store = store
        self._archive = archive
        self._tally = tally
        self._last_seqs = defaultdict[str, int](int)

    async def header(self) -> Header:
        now, first_results = system_clock(), {}
        if self._archive:
            for app in await self._archive.last_seqs():
                for entry in await self._archive.entries(app, 0, 1):
                    first_results[app] = entry.identity
        last_served_at = await Outages(self._store, system_clock).last_heartbeat()
        return Header(FORMAT, now, last_served_at or now, first_results)

    async def lines(self) -> AsyncIterator[Sequence[Line]]:
        """Results come before the games, so that an import that is refused has added no game.

        They come after them too, so that each finished game has its result or is still due one.
        """
        erasures = await read_erasures(self._store.indexes, self._archive)
        self._tally.erasures = len(erasures)
        yield [ErasureLine(app, key, at) for (app, key), at in erasures.items()]
        async for results in self._new_results():
            yield results
        async for games in self._store.transfer.games():
            yield await self._game_lines(games)
        async for results in self._new_results():
            yield results
        async for registers in self._store.transfer.registers():
            yield [RegisterLine(*r) for r in registers if not r.name.startswith(WORKERS_REGISTERS)]

    async def _new_results(self) -> AsyncIterator[list[ResultLine]]:
        if not self._archive:
            return
        for app, last_seq in (await self._archive.last_seqs()).items():
            while (after := self._last_seqs[app]) < last_seq:
                entries = await self._archive.entries(app, after, RESULTS_PER_READ)
                if not entries or entries[-1].result["seq"] != after + len(entries):
                    raise TransferError(f"The archive lacks some of {app}'s results past {after}.")
                self._last_seqs[app] += len(entries)
                self._tally.results += len(entries)
                yield [*map(ResultLine, entries)]

    async def _game_lines(self, games: list[WholeGame]) -> list[GameLine]:
        lines, by_app = {}, defaultdict[str, list[str]](list)
        for whole in games:
            if is_game_id(whole.id) and (game := self._checked(whole)):
                lines[game.id] = GameLine(*whole)
                if game.app:
                    by_app[game.app].append(game.id)
        for app, game_ids in by_app.items():
            for kind in WEBHOOK_TYPES:
                for each in await self._store.transfer.queued(webhook_queue(app, kind), game_ids):
                    lines[each].webhooks.append(kind)
        self._tally.games += len(lines)
        return [*lines.values()]

    def _checked(self, whole: WholeGame) -> Game | None:
        try:
            return codec.decode_whole(whole.id, whole.state, whole.log)
        except GameDamaged:
            self._tally.warnings.append(f"Game {whole.id} is damaged, and is left out.")
            return None
        except GameTooNew as error:
            raise TransferError(f"Game {whole.id} {error}. Export with a newer release.") from None
