"""A game on a server, played through the Python client."""

from collections.abc import Container
from contextlib import ExitStack, suppress
from typing import Final, cast

from sevens_cli.play.own_bots import OwnBots
from sevens_client import Conflict, Forbidden, Game, Sevens, SevensError
from sevens_engine import GameView, Illegal, Record
from sevens_engine.events import EventView

REPLACEMENT_BOT: Final = "heuristic"
"""The bot that takes over from a player who leaves."""
LEAVE_TIMEOUT = 2


class RemoteSession:
    """The player's seat on a server. A player who created the game also has the host's handle."""

    def __init__(
        self, url: str, seat: Game, host: Game | None = None, own_bots: OwnBots | None = None
    ) -> None:
        self._url = url
        self._seat = seat
        self._host = host
        self._own_bots = own_bots or OwnBots({})
        self._bot_seats = {n: host.seat(n) for n in self._own_bots.seats} if host else {}
        self._turn: int | None = None
        self._last_version = 0 if host else _version_before_joining(seat)
        self.can_fill_seats = False
        # While the player thinks, no request is open.
        self._presence = ExitStack()
        self._presence.enter_context(seat.stay_connected())

    def poll(self) -> tuple[list[EventView], GameView]:
        view = self._seat.view()
        latest = self._seat.events(after=self._last_version)
        events = [event for event in latest if event["seq"] <= view["version"]]
        self._last_version = view["version"]
        self._turn = view["turn"]
        return cast(list[EventView], events), self._own_bots.labelled(view)

    def wait(self, seconds: float | None = None) -> bool:
        if self._turn not in self._bot_seats:
            view = self._seat.wait(after=self._last_version, timeout=seconds)
            return view["version"] != self._last_version
        if (view := self._bot_seats[self._turn].view())["turn"] == self._turn:
            move = self._own_bots.seats[self._turn](view)
            with suppress(Conflict):  # The turn clock ran out, and the next poll shows it.
                self._bot_seats[self._turn].move(move, expected_version=view["version"])
        return True

    def deal(self) -> None:
        with suppress(Conflict):  # Someone else was quicker, and the next poll shows it.
            if self._host and self.can_fill_seats:
                self._host.deal(open_seats=REPLACEMENT_BOT, expected_version=self._last_version)
            else:
                self._seat.deal(expected_version=self._last_version)

    def move(self, move: str) -> None:
        try:
            self._seat.move(move, expected_version=self._last_version)
        except Conflict as conflict:
            raise Illegal(conflict.code, conflict.detail) from None
        except Forbidden as refusal:  # The seat has been resigned, and the next poll shows it.
            raise Illegal("stale_version", refusal.detail) from None

    def resign(self) -> None:
        with suppress(Conflict):  # The game is over already.
            self._seat.resign()

    def rematch(self) -> None:
        # The seat calls first, so that nobody is put into a game that they have not accepted.
        self._seat, self._last_version = self._seat.rematch(), 0
        self._presence.close()
        self._presence.enter_context(self._seat.stay_connected())
        self._bot_seats = {seat: game.rematch() for seat, game in self._bot_seats.items()}
        self._host = self._host and self._host.rematch()
        self.can_fill_seats = self._host is not None
        self._own_bots.end_game()

    def record(self) -> Record:
        # The host's record has the seed, even a chosen one.
        return (self._host or self._seat).record()

    def leave(self) -> None:
        """Give the seat up, so that nobody is kept waiting, in this game or its rematch."""
        self._presence.close()
        for game in (self._seat, *self._bot_seats.values()):
            leave(self._url, game, ours={self._seat.you, *self._bot_seats})


def leave(url: str, game: Game, ours: Container[int | None] = ()) -> None:
    """Give up this handle's seat, unless the others are all bots or `ours`."""
    # One quick try: whoever pressed Ctrl-C wants their prompt back.
    with suppress(SevensError), Sevens(url, timeout=LEAVE_TIMEOUT, retries=0) as sevens:
        seat = sevens.game(game.id, game.token)
        view = seat.view()
        if all(
            other["bot"] or other["seat"] == seat.you or other["seat"] in ours
            for other in view["seats"]
        ):
            return
        if view["next_game_id"]:
            with suppress(Conflict):  # The host has seated everyone in the rematch.
                seat.decline_rematch()
                return
            seat = seat.rematch()
            view = seat.view()
        assert seat.you is not None
        if view["status"] == "waiting":
            seat.update_seat(seat.you, open=True)
        elif view["ranked"]:
            seat.resign()
        elif view["status"] != "finished":
            seat.update_seat(seat.you, bot=REPLACEMENT_BOT)


def _version_before_joining(seat: Game) -> int:
    """The version just before the player took the seat. Earlier events are not shown."""
    changes = (event for event in seat.events() if event["type"] == "seat_changed")
    return max(event["seq"] for event in changes if event["seat"] == seat.you) - 1
