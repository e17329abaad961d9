"""Disconnects the seats that have left this worker, and those of any worker that has died."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from sevens_engine.events import Millis
from sevens_service.background.queue_worker import Queue
from sevens_service.clock import Clock
from sevens_service.games.batches import Batches
from sevens_service.games.game import Game
from sevens_service.games.outages import Outages
from sevens_service.games.presence import (
    KEPT_SECONDS,
    LEASE_MILLIS,
    LEASES,
    REVOKED,
    Disconnect,
    Hold,
    Presence,
    lease_name,
)
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.problems import Problem
from sevens_service.scheduling import Job, current_job
from sevens_service.storage import Indexes, StoreError, StoreFull, StoreUnavailable, Task

TICK_SECONDS = 0.25
SEATS_AT_ONCE = 200


class Departures:
    """The background work of presence."""

    def __init__(
        self, presence: Presence, batches: Batches, outages: Outages, indexes: Indexes, clock: Clock
    ) -> None:
        self.queue = Queue(LEASES, 5, self._check_lease)
        self._presence = presence
        self._batches = batches
        self._outages = outages
        self._indexes = indexes
        self._clock = clock
        self._ended: list[Hold] = []

    async def keep_renewing(self) -> None:
        """Renew this worker's lease, until cancelled."""
        while True:
            await asyncio.sleep(TICK_SECONDS)
            await self._presence.renew(is_needed=bool(self._ended))

    async def keep_disconnecting(self) -> None:
        """Disconnect each seat whose hold has ended, until cancelled."""
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._ended += self._presence.take_ended()
            failed: list[Hold] = []
            for start in range(0, len(self._ended), SEATS_AT_ONCE):
                holds = self._ended[start : start + SEATS_AT_ONCE]
                done = await self._disconnect([hold.entry for hold in holds])
                failed += (hold for hold, is_done in zip(holds, done, strict=True) if not is_done)
            self._ended = failed

    async def _check_lease(self, task: Task, _: Game | None) -> Millis | None:
        name = lease_name(task.game_id)
        renewed_at = await self._indexes.swap(name, "", REVOKED, KEPT_SECONDS)
        if renewed_at != REVOKED:
            # A worker that is alive could not renew its lease during an outage.
            ends = max(int(renewed_at), self._outages.last_ended()) + LEASE_MILLIS
            if ends > self._clock():
                return ends
            if await self._indexes.swap(name, renewed_at, REVOKED, KEPT_SECONDS) != REVOKED:
                return ends
        cursor, is_done = None, True
        while entries := await self._indexes.page(name, cursor, SEATS_AT_ONCE):
            is_done &= all(await self._disconnect(entries))
            cursor = entries[-1]
        return None if is_done else self._clock() + 1000

    async def _disconnect(self, entries: Sequence[str]) -> list[bool]:
        """End the connections in these entries of leases' lists. Says which have been ended."""
        current_job.set(Job(LEASES))
        pairs = [entry.split() for entry in entries]
        requests = [GameRequest(game_id, None, Disconnect(each)) for game_id, each in pairs]
        results = await self._batches.execute(requests)
        done = [not _is_worth_retrying(result) for result in results]
        removals = [
            self._indexes.remove(lease_name(connection.partition(".")[0]), entry)
            for entry, (_, connection), is_done in zip(entries, pairs, done, strict=True)
            if is_done
        ]
        with suppress(StoreError):  # What is left goes when the lease runs out.
            await asyncio.gather(*removals)
        return done


def _is_worth_retrying(result: Outcome | Problem | StoreError) -> bool:
    if isinstance(result, Problem):
        return result.code == "rate_limited"
    return isinstance(result, StoreUnavailable | StoreFull)
