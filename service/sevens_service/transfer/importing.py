"""Reads an export into a store and its archive. Importing it again changes nothing."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from sevens_service.clock import Clock, system_clock
from sevens_service.games import codec
from sevens_service.history.entries import Entry, ErasureTimes
from sevens_service.history.erasure import ERASURES, erasure_entry, read_erasures
from sevens_service.history.errors import OtherResults
from sevens_service.settings import Settings
from sevens_service.storage import GameDamaged, GameTooNew, Store
from sevens_service.transfer.erasures import Eraser
from sevens_service.transfer.games import Arrival, GameImporter
from sevens_service.transfer.lines import (
    ErasureLine,
    GameLine,
    Line,
    Reader,
    RegisterLine,
    ResultLine,
    TransferError,
)
from sevens_service.transfer.opening import opened
from sevens_service.transfer.tally import Tally

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive

LINES_PER_TURN = 20
LINES_PER_BATCH = 1000
BYTES_PER_BATCH = 4 * 2**20

Item: TypeAlias = ErasureLine | Entry | Arrival | RegisterLine


async def import_from(
    file: BinaryIO, settings: Settings, tally: Tally, clock: Clock = system_clock
) -> None:
    """Raises `TransferError` or `StartupError` if it cannot. What came before a fault is kept."""
    reader = Reader(file)
    has_results = bool(reader.header.first_results)
    if has_results and not settings.chosen_archive_url:
        if not settings.archive_url:
            raise TransferError(
                "The file has results. Set SEVENS_ARCHIVE_URL to a database for them,"
                " or to none to leave them out."
            )
        tally.warnings.append("SEVENS_ARCHIVE_URL is none, so the file's results are left out.")
    async with opened(settings, needs_archive=has_results) as (store, archive):
        apps = {app.name for app in settings.apps}
        games = GameImporter(store, apps, reader.header.last_served_at, clock, tally)
        try:
            await _Import(reader, store, archive, games, clock, tally).run()
        except OtherResults as app:
            raise TransferError(
                f"The archive has other results for the app {app} than the file has."
                " Import into an empty archive, or the one that the file came from."
            ) from None


class _Import:
    def __init__(
        self,
        reader: Reader,
        store: Store,
        archive: "Archive | None",
        games: GameImporter,
        clock: Clock,
        tally: Tally,
    ) -> None:
        self._reader = reader
        self._store = store
        self._archive = archive
        self._games = games
        self._clock = clock
        self._tally = tally
        self._last_seqs = defaultdict[str, int](int)
        self._erasures: ErasureTimes = {}
        self._eraser: Eraser | None = None

    async def run(self) -> None:
        """Each batch is written while the next is read."""
        await self._refuse_another_archive()
        writing = asyncio.create_task(self._write([]))
        try:
            async for batch in self._batches():
                await writing
                writing = asyncio.create_task(self._write(batch))
        except TransferError:
            await writing
            raise
        await writing
        if not self._eraser:
            await self._merge_erasures(self._erasures)

    async def _batches(self) -> AsyncIterator[list[Item]]:
        """If the file has a fault, the last batch is all that came before it."""
        batch: list[Item] = []
        start = 0
        try:
            for line in self._reader:
                batch.append(self._checked(line))
                if len(batch) % LINES_PER_TURN == 0:
                    await asyncio.sleep(0)
                size = self._reader.bytes_read - start
                if len(batch) == LINES_PER_BATCH or size > BYTES_PER_BATCH:
                    yield batch
                    batch, start = [], self._reader.bytes_read
        except TransferError:
            yield batch
            raise
        yield batch

    async def _write(self, batch: list[Item]) -> None:
        erasures = [each for each in batch if isinstance(each, ErasureLine)]
        if erasures and self._eraser:
            raise TransferError("The file's lines are out of order: erasures come first.")
        self._erasures |= {(each.app, each.user_key): each.erased_at for each in erasures}
        if len(erasures) < len(batch):
            eraser = self._eraser = self._eraser or await self._merge_erasures(self._erasures)
            await self._add_results([each for each in batch if isinstance(each, Entry)], eraser)
            await self._games.add([each for each in batch if isinstance(each, Arrival)], eraser)
            await self._add_registers(each for each in batch if isinstance(each, RegisterLine))

    def _checked(self, line: Line) -> Item:
        if isinstance(line, GameLine):
            try:
                return Arrival(line, codec.decode_whole(line.id, line.state, line.log))
            except GameDamaged:
                raise self._reader.error("is damaged: its game fails a checksum") from None
            except GameTooNew as error:
                raise self._reader.error(f"has a game that {error}. Upgrade it") from None
        if isinstance(line, ResultLine):
            entry, users = line.entry, line.entry.users().keys()
            self._last_seqs[entry.app] += 1
            if entry.result["seq"] != (seq := self._last_seqs[entry.app]):
                raise self._reader.error(f"should have result {seq} of its app")
            if users - entry.names.keys() or (entry.skills and users != entry.skills.keys()):
                raise self._reader.error("is damaged: its players do not match their keys")
            return entry
        return line

    async def _refuse_another_archive(self) -> None:
        if self._archive:
            for app, identity in self._reader.header.first_results.items():
                if any(
                    each.identity != identity for each in await self._archive.entries(app, 0, 1)
                ):
                    raise OtherResults(app)

    async def _merge_erasures(self, theirs: ErasureTimes) -> Eraser:
        """Apply the file's erasures here. Returns what applies both sides' to the file's lines."""
        ours = await read_erasures(self._store.indexes, self._archive)
        both = ours | _later(theirs, ours)
        # Each is noted only once it is done, so an import that stops does it the next time.
        if unlisted := _later(both, await read_erasures(self._store.indexes, None)):
            await self._games.erase_stored(Eraser(unlisted, ours))
            entries = [(ERASURES, erasure_entry(*user, at)) for user, at in unlisted.items()]
            await self._store.transfer.add_to_lists(entries)
        if self._archive:
            await self._archive.restore_erasures(_later(both, await self._archive.erasures()))
        self._tally.erasures = len(_later(theirs, ours))
        return Eraser(both, theirs)

    async def _add_results(self, entries: list[Entry], eraser: Eraser) -> None:
        if not self._archive:
            return
        by_app = defaultdict[str, list[Entry]](list)
        for entry in entries:
            eraser.erase_from_entry(entry)
            by_app[entry.app].append(entry)
        for app, own in by_app.items():
            added = await self._archive.restore(app, own)
            self._tally.results += added
            self._tally.results_present += len(own) - added

    async def _add_registers(self, lines: Iterable[RegisterLine]) -> None:
        async def add(line: RegisterLine) -> None:
            seconds = math.ceil((line.expires_at - self._clock()) / 1000)
            if seconds > 0 and not await self._store.indexes.read(line.name):
                await self._store.indexes.swap(line.name, "", line.value, seconds)

        await asyncio.gather(*map(add, lines))


def _later(erasures: ErasureTimes, known: ErasureTimes) -> ErasureTimes:
    return {user: at for user, at in erasures.items() if at > known.get(user, 0)}
