"""Who has sat in an app's game besides those who sit there now, for its result and for erasure."""

from typing import NamedTuple

import msgspec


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
