"""Presence: the seats that this worker holds connected, and its lease on them.

A game's state names each seat's connections, so a view needs no further read. A worker writes there
when a seat arrives, and 5 s after it has left. In between it renews one lease for all its seats.
If it is killed, another worker finds the lease run out, and disconnects the seats in its list.
"""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import TypeAlias

from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.clock import Clock
from sevens_service.games.commands import Command
from sevens_service.games.game import Game
from sevens_service.games.tokens import SeatGrant
from sevens_service.storage import Indexes, StoreError

LEASES = "presence"
"""The queue of workers' leases, each due when it would run out."""
LEASE_MILLIS = 6000
RENEWAL_MILLIS = 2000
LINGER_MILLIS = 5000
"""How long a seat stays connected after its last request."""
REVOKED = "revoked"
KEPT_SECONDS = 3600

_HoldKey: TypeAlias = tuple[str, SeatGrant | str]
"""A game's id, and a seat's holder, or a connection that no later request is to share."""


def new_connections(game: Game, before: Game | None) -> frozenset[str]:
    """Those that a game has, and the state that it replaces does not."""
    if game.presence_changes == (before.presence_changes if before else 0):
        return frozenset()
    old = (each for person in (before.people if before else ()) for each in person.connections)
    return frozenset(each for person in game.people for each in person.connections).difference(old)


def lease_name(lease: str) -> str:
    """The register with a lease's latest renewal, and the list of its connections."""
    return f"presence:{lease}"


@dataclass(slots=True)
class Disconnect(Command):
    """End one connection of a seat."""

    needs_token = False

    connection: str

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.disconnect(self.connection, now)


@dataclass(slots=True)
class Lease:
    """A worker's claim to be alive. It takes a new one if it loses this, or holds no seat."""

    id: str = field(default_factory=lambda: secrets.token_urlsafe(6))
    renewed_at: str = ""
    """As its register has it."""


@dataclass(slots=True)
class Hold:
    """This worker's connection for one seat, however many requests and waiters share it."""

    game_id: str
    lease: Lease | None = None
    """The lease in whose list it is, once it is in one."""
    connection: str = ""
    waiters: int = 0

    @property
    def entry(self) -> str:
        """Its entry in its lease's list."""
        return f"{self.game_id} {self.connection}"


class Presence:
    """The seats that this worker holds connected."""

    def __init__(self, indexes: Indexes, clock: Clock) -> None:
        self._indexes = indexes
        self._clock = clock
        self._lease: Lease | None = None
        self._renewing = asyncio.Lock()
        self._holds: dict[_HoldKey, Hold] = {}
        self._lingering: dict[_HoldKey, Millis] = {}
        """Until when each hold with no waiter lasts, soonest first."""
        self._serials = count()

    async def attend(self, game: Game, seat: int, now: Millis) -> None:
        """Count a request by a seat, in a game that is about to be committed if this changes it."""
        hold = self._touch((game.id, game.grant(seat)))
        if not hold.lease or hold.lease is not self._lease:
            lease = await self._take_lease()
            listed = Hold(game.id, lease, f"{lease.id}.{next(self._serials)}")
            await self._indexes.add(lease_name(lease.id), listed.entry)
            if hold.lease is lease:  # Another of the seat's requests was quicker.
                await self._indexes.remove(lease_name(lease.id), listed.entry)
            else:
                hold.lease, hold.connection = lease, listed.connection
        game.connect(seat, hold.connection, now)

    async def attend_newcomers(self, game: Game, now: Millis) -> None:
        """Taking a seat counts as a request, and so does creating the game with it."""
        for seat, person in enumerate(game.people):
            if not person.connections and not person.gone_at and seat in game.seats_of_people():
                await self.attend(game, seat, now)

    def note_stored(self, game: Game, connections: frozenset[str]) -> None:
        """Hold again any new connection whose hold ended before a slow request had stored it."""
        for seat, person in enumerate(game.people):
            hold = self._holds.get((game.id, game.grant(seat)))
            for connection in connections.intersection(person.connections):
                if not hold or hold.connection != connection:
                    self._touch((game.id, connection)).connection = connection

    @contextmanager
    def hold(self, game: Game, seat: int) -> Iterator[Hold]:
        """Keep a seat connected while its waiter is open."""
        key = game.id, game.grant(seat)
        hold = self._touch(key)
        hold.waiters += 1
        self._lingering.pop(key, None)
        try:
            yield hold
        finally:
            hold.waiters -= 1
            self._touch(key)

    def take_ended(self) -> list[Hold]:
        """Remove the holds whose time is up. The caller is to disconnect them."""
        now = self._clock()
        ended = [*takewhile(lambda key: self._lingering[key] <= now, self._lingering)]
        for key in ended:
            del self._lingering[key]
        return [hold for hold in map(self._holds.pop, ended) if hold.connection]

    async def renew(self, *, is_needed: bool) -> None:
        """Renew the lease if that is due. With no seat held and no other need, let it run out."""
        lease, now = self._lease, self._clock()
        if not lease or now - int(lease.renewed_at) < RENEWAL_MILLIS:
            return
        if not self._holds and not is_needed:
            self._lease = None
            return
        with suppress(StoreError):
            name = lease_name(lease.id)
            stored = await self._indexes.swap(name, lease.renewed_at, str(now), KEPT_SECONDS)
            if stored.isdigit():
                lease.renewed_at = stored
            else:  # Its seats are being disconnected, and their waiters will connect them again.
                self._lease = None

    async def _take_lease(self) -> Lease:
        async with self._renewing:
            if not self._lease:
                lease, now = Lease(), self._clock()
                await self._indexes.enqueue(LEASES, lease.id, now + LEASE_MILLIS, 0, 0, ())
                name = lease_name(lease.id)
                lease.renewed_at = await self._indexes.swap(name, "", str(now), KEPT_SECONDS)
                self._lease = lease
            return self._lease

    def _touch(self, key: _HoldKey) -> Hold:
        hold = self._holds.get(key) or self._holds.setdefault(key, Hold(key[0]))
        if not hold.waiters:
            self._lingering.pop(key, None)
            self._lingering[key] = self._clock() + LINGER_MILLIS
        return hold
