"""Bulk creation: many games in a few round trips to the store. Each succeeds or fails alone."""

from collections.abc import Sequence
from typing import NamedTuple

from sevens_engine import HOST
from sevens_service.games.batches import Batches
from sevens_service.games.handler import Handler
from sevens_service.games.idempotency import read_receipt, write_receipt
from sevens_service.games.repository import Repository, Snapshot, Write
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.lobby.creation import Creation, Creator, NewGame, id_and_digest
from sevens_service.problems import Problem
from sevens_service.scheduling import Scheduler
from sevens_service.storage import Conflict, StoreError, StoreUnavailable


class _Entry(NamedTuple):
    """One game of a bulk creation."""

    wanted: NewGame | Problem
    game_id: str
    key_digest: bytes | None
    identity: object

    def receipt(self) -> tuple[bytes, bytes] | None:
        return (self.key_digest, write_receipt(self.identity)) if self.key_digest else None


class BulkCreation:
    """Makes many games at once. Entries and results are kept by their place in the request."""

    def __init__(
        self,
        creation: Creation,
        handler: Handler,
        batches: Batches,
        repository: Repository,
        scheduler: Scheduler,
    ) -> None:
        self._creation = creation
        self._handler = handler
        self._batches = batches
        self._repository = repository
        self._scheduler = scheduler

    async def create(
        self, wanted: Sequence[NewGame | Problem], creator: Creator, key: str | None
    ) -> list[Outcome | Failure]:
        """Make each game that this key has not made yet. A `Problem` is an invalid entry."""
        entries: dict[int, _Entry] = {}
        for place, each in enumerate(wanted):
            await self._scheduler.give_way()
            # No header can hold a newline, so a plain creation cannot use this key.
            own_key = key and f"{key}\n{place}"
            identity = len(wanted), each.identity() if key and isinstance(each, NewGame) else None
            entries[place] = _Entry(each, *id_and_digest(creator, own_key), identity)
        # The look at the rate limit spares the work on games that it would refuse.
        room, refusal = await self._creation.reserve(creator.counter, 0)
        results = await self._already_made(entries) if key else {}

        writes: dict[int, Write] = {}
        for place in sorted(entries.keys() - results.keys()):
            try:
                full = refusal if len(writes) >= room else None
                writes[place] = await self._start(entries[place], creator, full)
            except (Problem, StoreError) as failure:
                results[place] = failure.with_traceback(None)
        results |= await self._store(writes, creator)

        # A copy of this request may have stored some of them first.
        if raced := {place: entries[place] for place in entries.keys() - results.keys()}:
            results |= await self._already_made(raced)
        return [results.get(place) or StoreUnavailable("A conflict") for place in entries]

    async def _already_made(self, entries: dict[int, _Entry]) -> dict[int, Outcome | Failure]:
        """The results of the entries that the key has made before. Refuses a key that is reused."""
        lookups = [(entry.game_id, entry.key_digest) for entry in entries.values()]
        results: dict[int, Outcome | Failure] = {}
        made = []
        for place, loaded in zip(entries, await self._repository.load_all(lookups), strict=True):
            if isinstance(loaded, Snapshot):
                read_receipt(loaded.receipt or b"", entries[place].identity)
                made.append(place)
            elif isinstance(loaded, StoreError):
                results[place] = loaded
        reads = await self._batches.execute([GameRequest(entries[place].game_id) for place in made])
        for place, seen in zip(made, reads, strict=True):
            results[place] = (
                Outcome(seen.game, HOST, replayed=True) if isinstance(seen, Outcome) else seen
            )
        return results

    async def _start(self, entry: _Entry, creator: Creator, refusal: Problem | None) -> Write:
        if isinstance(entry.wanted, Problem):
            raise entry.wanted
        if refusal:
            raise refusal
        await self._batches.next_entry()
        game = self._creation.build(entry.wanted, creator, entry.game_id)
        return await self._handler.start(game, entry.receipt())

    async def _store(
        self, writes: dict[int, Write], creator: Creator
    ) -> dict[int, Outcome | Failure]:
        """Count the games against the rate limit, and commit those that it allows."""
        if not writes:
            return {}
        room, refusal = await self._creation.reserve(creator.counter, len(writes))
        allowed, refused = [*writes][:room], [*writes][room:]
        results: dict[int, Outcome | Failure] = dict.fromkeys(refused, refusal)
        errors = await self._repository.commit_all([writes[place] for place in allowed])
        for place, error in zip(allowed, errors, strict=True):
            if not isinstance(error, Conflict):
                results[place] = error or Outcome(writes[place].game, HOST)
        return results
