"""Tells an outage from a player's lateness, so that no deadline runs out on one who cannot write.

Every worker writes a heartbeat to each shard of the store. A worker that has just started, or has
seen a request or a heartbeat fail, notes an outage in the next one, where all the others see it.
"""

import asyncio
import time
from dataclasses import dataclass
from typing import NamedTuple

from sevens_engine.events import Millis
from sevens_service.clock import Clock
from sevens_service.games.game import Game
from sevens_service.storage import Store, StoreError, StoreFull, StoreUnavailable

HEARTBEAT_SECONDS = 2
FRESH_SECONDS = 0.25
"""How soon a failure is reported, and how old the news may be on which a deadline runs out."""
FROZEN_SECONDS = 6
"""A worker with no heartbeat for so long was not running."""
GRACE_MILLIS = 10_000
"""The least time that players get to notice that an outage is over."""
KEPT_SECONDS = 30 * 86_400


class Uptime(NamedTuple):
    """A shard's latest heartbeat, and its latest outage."""

    heartbeat: Millis = 0
    outage_began: Millis = 0
    outage_ended: Millis = 0
    grace_ends: Millis = 0

    def after_outage(self, now: Millis) -> "Uptime":
        """With an outage since the last heartbeat. Its grace lasts at least as long as it did."""
        began = min(self.heartbeat or now - GRACE_MILLIS, now)
        grace_ends = max(self.grace_ends, now + max(now - began, GRACE_MILLIS))
        return Uptime(now, self.outage_began if began < self.grace_ends else began, now, grace_ends)

    def excuses(self, started: Millis, deadline: Millis) -> bool:
        """Whether a clock ran during the outage, and ran out before its grace was over."""
        return started < self.outage_ended and self.outage_began < deadline < self.grace_ends


@dataclass(slots=True)
class _Shard:
    name: str
    stored: str = ""
    """Its `Uptime`, as text."""
    confirmed_at: float = 0
    """When this worker's latest heartbeat was written, or 0 if anything has failed since."""
    beating: asyncio.Task[None] | None = None

    def uptime(self) -> Uptime:
        return Uptime(*map(int, self.stored.split()))

    @property
    def register(self) -> str:
        return f"uptime:{{{self.name}}}"


class Outages:
    """What this worker knows of the times at which players could not write."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._shards: dict[str, _Shard] = {}

    async def beat(self) -> None:
        """Write a heartbeat to every shard now."""
        done: set[str] = set()
        while names := set(self._store.shards()) - done:  # A write finds a cluster's shards.
            await asyncio.gather(*(self._beat_soon(self._shard(name)) for name in names))
            done |= names

    async def keep_beating(self) -> None:
        """Write heartbeats until cancelled."""
        while True:
            await asyncio.sleep(FRESH_SECONDS)
            for shard in map(self._shard, self._store.shards()):
                if abs(time.time() - shard.confirmed_at) > HEARTBEAT_SECONDS:
                    self._beat_soon(shard)

    def note_failure(self, game_id: str, error: StoreError) -> None:
        """Take account of a failed request to a game that exists."""
        if isinstance(error, StoreUnavailable | StoreFull):
            self._shard(self._store.shard_of(game_id)).confirmed_at = 0

    async def last_heartbeat(self) -> Millis:
        """Until when every shard is known to have been served. 0 if none ever was."""
        shards = [*map(self._shard, self._store.shards())]
        for shard in shards:
            shard.stored = await self._store.indexes.read(shard.register)
        return min(filter(None, (shard.uptime().heartbeat for shard in shards)), default=0)

    async def note_outage_since(self, began: Millis) -> None:
        """Note one on every shard, for games that have come from a store that stopped then."""
        for shard in map(self._shard, self._store.shards()):
            while True:
                last = shard.uptime()
                began = min(began, last.heartbeat or began)
                uptime = last._replace(heartbeat=began).after_outage(self._clock())
                uptime = uptime._replace(outage_began=min(began, uptime.outage_began))
                if await self._write(shard, uptime):
                    break

    def last_ended(self) -> Millis:
        """When the latest outage of any shard ended, as far as this worker has heard."""
        return max((shard.uptime().outage_ended for shard in self._shards.values()), default=0)

    async def latest(self, game_id: str) -> Uptime:
        """The uptime of a game's shard. While that refuses writes, its outage ends no sooner."""
        shard = self._shard(self._store.shard_of(game_id))
        if shard.beating or abs(time.time() - shard.confirmed_at) > FRESH_SECONDS:
            await asyncio.shield(self._beat_soon(shard))
        uptime = shard.uptime()
        return uptime if shard.confirmed_at else uptime.after_outage(self._clock())

    async def allow_for(self, game: Game, now: Millis) -> None:
        """Start again each of a game's clocks that has run out because of an outage."""
        uptime, options = await self.latest(game.id), game.options
        clocks = (
            (game.deadline, options.turn_seconds),
            (game.patience_deadline, options.patience_seconds),
        )
        if game.restarts_late_turns and any(
            deadline
            and seconds
            and deadline <= now
            and uptime.excuses(deadline - 1000 * seconds, deadline)
            for deadline, seconds in clocks
        ):
            game.restart_clocks(now)
        for seat, deadline in game.absence_deadlines().items():
            if deadline <= now and uptime.excuses(game.people[seat].gone_at or 0, deadline):
                game.restart_absence(seat, now)
        start = game.start
        if start and start.deadline <= now and uptime.excuses(game.created_at, start.deadline):
            game.postpone_start(max(uptime.grace_ends, now + GRACE_MILLIS), now)

    def _shard(self, name: str) -> _Shard:
        return self._shards.get(name) or self._shards.setdefault(name, _Shard(name))

    def _beat_soon(self, shard: _Shard) -> asyncio.Task[None]:
        shard.beating = shard.beating or asyncio.create_task(self._beat(shard))
        return shard.beating

    async def _beat(self, shard: _Shard) -> None:
        had_outage = time.time() - shard.confirmed_at > FROZEN_SECONDS
        shard.confirmed_at = time.time()
        try:
            while True:
                now, uptime = self._clock(), shard.uptime()
                uptime = uptime.after_outage(now) if had_outage else uptime._replace(heartbeat=now)
                # If another worker wrote first, its heartbeat will do, unless there is news.
                if await self._write(shard, uptime) or not had_outage:
                    return
        except StoreError:
            shard.confirmed_at = 0
        finally:
            shard.beating = None

    async def _write(self, shard: _Shard, uptime: Uptime) -> bool:
        """A compare-and-set. If another write came first, the shard takes that one's value."""
        text, indexes = " ".join(map(str, uptime)), self._store.indexes
        shard.stored = await indexes.swap(shard.register, shard.stored, text, KEPT_SECONDS)
        return shard.stored == text
