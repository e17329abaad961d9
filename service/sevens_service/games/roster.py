"""Who has sat in an app's game besides those who sit there now, for its result and for erasure."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sevens_engine import Occupant
from sevens_engine.events import Millis
from sevens_engine.views import Person
from sevens_service.games.attendance import AttendedTable


class Holder(NamedTuple):
    """Whoever plays a seat: a person, or a built-in bot."""

    user_id: str | None
    name: str | None
    bot: str | None

    def is_replaced_by(self, other: "Holder | None") -> bool:
        """A person who is renamed, or is given a first `user_id`, is the same person."""
        return other is None or other.bot != self.bot or self.user_id not in (None, other.user_id)


class Tenure(NamedTuple):
    """One holder's time in a seat, with the seat's totals at the end of it."""

    seat: int
    holder: Holder
    hands_won: int
    points: int
    missed_turns: int


class Alias(NamedTuple):
    """A name that a user has sat under."""

    user_id: str
    name: str | None


class Roster(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """It is stored with its game, as it is declared here."""

    leavers: tuple[Tenure, ...] = ()
    """The tenures that have ended since the first deal, in order."""
    aliases: tuple[Alias, ...] = ()
    """Those that the seats no longer show, or that came from the game before."""
    erased_names: tuple[tuple[bytes, int], ...] = ()
    """The digest of each name that events must not show, and the last event that may hold it."""


EMPTY_ROSTER = Roster()


@dataclass(kw_only=True)
class RosteredTable(AttendedTable):
    """A base of `Game`: a table that keeps a roster, if it is an app's. It does no I/O."""

    app: str | None = None
    roster: Roster = EMPTY_ROSTER

    def tenure(self, seat: int) -> Tenure | None:
        """Who plays a seat now, with its totals so far. None if it is open."""
        occupant, person, match = self.occupants[seat], self.people[seat], self.match
        if occupant.open:
            return None
        holder = Holder(person.user_id, occupant.name, occupant.bot)
        holder = Holder(None, None, "heuristic") if person.resigned else holder
        return Tenure(seat, holder, match.hands_won[seat], match.points[seat], person.missed_turns)

    def aliases(self) -> list[Alias]:
        """Every user whom the game may mention, with each name that they have sat under."""
        return [*dict.fromkeys([*self.roster.aliases, *self._seated_aliases()])]

    def inherit_aliases(self, original: "RosteredTable") -> None:
        """In a rematch or a fork, note whose the names on the seats are."""
        if self.app:
            names = {occupant.name for occupant in self.occupants if occupant.name}
            self._remember(alias for alias in original.aliases() if alias.name in names)

    # What these add to a table

    def keep_seats(self, kept: list[int]) -> None:
        if not self.app:
            return super().keep_seats(kept)
        seated = self._seated_aliases()
        super().keep_seats(kept)
        return self._remember(seated)

    def change_seat(
        self, seat: int, occupant: Occupant, now: Millis, person: Person | None = None
    ) -> None:
        if not self.app:
            return super().change_seat(seat, occupant, now, person)
        tenure, seated = self.tenure(seat), self._seated_aliases()
        super().change_seat(seat, occupant, now, person)
        self._note_if_ended(tenure)
        return self._remember(seated)

    def resign(self, seat: int, now: Millis) -> None:
        tenure = self.tenure(seat) if self.app else None
        super().resign(seat, now)
        self._note_if_ended(tenure)

    def _seated_aliases(self) -> list[Alias]:
        seats = zip(self.people, self.occupants, strict=True)
        return [Alias(person.user_id, each.name) for person, each in seats if person.user_id]

    def _remember(self, aliases: Iterable[Alias]) -> None:
        known = self.aliases()
        if new := [alias for alias in aliases if alias not in known]:
            self.roster = replace(self.roster, aliases=(*self.roster.aliases, *new))

    def _note_if_ended(self, tenure: Tenure | None) -> None:
        if tenure and self.match.status != "waiting":
            now = self.tenure(tenure.seat)
            if tenure.holder.is_replaced_by(now.holder if now else None):
                self.roster = replace(self.roster, leavers=(*self.roster.leavers, tenure))
