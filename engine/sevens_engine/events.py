"""Events: what happened at a table, in order, and their public form."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias, TypedDict

from sevens_engine.cards import PASS, CardSet, Move, name
from sevens_engine.match import HandResult
from sevens_engine.shapes import HandResultView, OccupantView
from sevens_engine.views import Occupant, occupant_view, result_view

Millis: TypeAlias = int
"""A time, in milliseconds since 1970."""

EventType: TypeAlias = Literal[
    "seat_changed",
    "dealt",
    "played",
    "passed",
    "hand_ended",
    "game_ended",
    "rematched",
    "seats_dropped",
    "clock_restarted",
    "resigned",
]


@dataclass(slots=True)
class Event:
    """One entry of a game's log."""

    type: EventType
    at: Millis
    hand_number: int | None = None
    seat: int | None = None
    move: Move = PASS
    timed_out: bool = False
    stack: Sequence[CardSet] | None = None
    """The cards of a stacked deal: kept for the record, and never shown in an event."""
    occupant: Occupant | None = None
    result: HandResult | None = None
    dropped: Sequence[int] | None = None
    """The numbers that the dropped seats had."""
    seq: int = 0
    """Its place in the log, from 1, once it is there."""
    replaced: Sequence[Occupant] | None = None
    """Who was in the changed seat, or in each dropped one: kept for forks, and never shown."""
    old_dealer: int | None = None
    """The dealer before seats were dropped, likewise."""


class EventView(TypedDict):
    seq: int
    type: EventType
    at: str
    hand_number: int | None
    seat: int | None
    card: str | None
    timed_out: bool
    stacked: bool
    occupant: OccupantView | None
    result: HandResultView | None
    dropped: list[int] | None


def event_view(event: Event) -> EventView:
    """An event as everyone sees it."""
    return {
        "seq": event.seq,
        "type": event.type,
        "at": to_the_millisecond(event.at),
        "hand_number": event.hand_number,
        "seat": event.seat,
        "card": name(event.move) if event.move != PASS else None,
        "timed_out": event.timed_out,
        "stacked": event.stack is not None,
        "occupant": occupant_view(event.occupant) if event.occupant else None,
        "result": result_view(event.result) if event.result else None,
        "dropped": list(event.dropped) if event.dropped else None,
    }


@lru_cache(maxsize=4096)
def to_the_second(at: Millis) -> str:
    """A time as `2026-01-01T12:00:00Z`."""
    return f"{_date_and_time(at // 1000)}Z"


def to_the_millisecond(at: Millis) -> str:
    """A time as `2026-01-01T12:00:00.250Z`."""
    return f"{_date_and_time(at // 1000)}.{at % 1000:03}Z"


@lru_cache(maxsize=4096)
def _date_and_time(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))
