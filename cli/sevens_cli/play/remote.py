"""A game on a server, played through the Python client."""

from contextlib import suppress
from typing import Final, cast

from sevens_client import Conflict, Game, Sevens, SevensError
from sevens_engine import GameView, Illegal, Record
from sevens_engine.events import EventView

REPLACEMENT_BOT: Final = "heuristic"
"""The bot that takes over from a player who leaves."""
LEAVE_TIMEOUT = 2


class RemoteSession:
    """The player's seat on a server. A player who created the game also has the host's handle."""

    def __init__(self, url: str, seat: Game, host: Game | None = None) -> None:
        self._url = url
        self._seat = seat
        self._host = host
        self._last_version = 0 if host else _version_before_joining(seat)

    def poll(self) -> tuple[list[EventView], GameView]:
        view = self._seat.view()
        latest = self._seat.events(after=self._last_version)
        events = [event for event in latest if event["seq"] <= view["version"]]
        self._last_version = view["version"]
        return cast(list[EventView], events), view

    def wait(self) -> None:
        self._seat.wait(after=self._last_version)

    def deal(self) -> None:
        with suppress(Conflict):  # Someone else was quicker, and the next poll shows it.
            self._seat.deal(expected_version=self._last_version)

    def move(self, move: str) -> None:
        try:
            self._seat.move(move, expected_version=self._last_version)
        except Conflict as conflict:
            raise Illegal(conflict.code, conflict.detail) from None

    def rematch(self) -> None:
        self._seat, self._host, self._last_version = self._seat.rematch(), None, 0

    def record(self) -> Record:
        # The host's record has the seed, even a chosen one.
        return (self._host or self._seat).record()

    def leave(self) -> None:
        """Give the seat up, so that nobody is kept waiting, in this game or its rematch."""
        # One quick try: whoever pressed Ctrl-C wants their prompt back.
        with suppress(SevensError), Sevens(self._url, timeout=LEAVE_TIMEOUT, retries=0) as sevens:
            seat = sevens.game(self._seat.id, self._seat.token)
            view = seat.view()
            if all(other["bot"] or other["seat"] == seat.you for other in view["seats"]):
                return
            if view["next_game_id"]:
                seat = seat.rematch()
            assert seat.you is not None
            if view["status"] == "waiting":
                seat.update_seat(seat.you, open=True)
            else:
                seat.update_seat(seat.you, bot=REPLACEMENT_BOT)


def _version_before_joining(seat: Game) -> int:
    """The version just before the player took the seat. Earlier events are not shown."""
    changes = (event for event in seat.events() if event["type"] == "seat_changed")
    return max(event["seq"] for event in changes if event["seat"] == seat.you) - 1
