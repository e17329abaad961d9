"""A seat at a server's game."""

from contextlib import suppress
from typing import Final

from sevens_cli.terminal.table import News
from sevens_client import Conflict, Game, GameEvent, Sevens, SevensError
from sevens_engine import GameView, Illegal, Record

STAND_IN: Final = "heuristic"
"""The bot that takes over from a player who leaves."""
LEAVING_SECONDS = 2


class RemoteTable:
    """Plays through a seat's handle. A player who made the game is its host as well."""

    def __init__(self, url: str, seat: Game, host: Game | None = None) -> None:
        self._url = url
        self._seat = seat
        self._host = host
        self._told = 0 if host else _version_before_joining(seat)

    def look(self) -> tuple[list[News], GameView]:
        view = self._seat.view()
        events = self._seat.events(after=self._told)
        news = [_news_of(event) for event in events if event["seq"] <= view["version"]]
        self._told = view["version"]
        return news, view

    def wait(self) -> None:
        self._seat.wait(after=self._told)

    def deal(self) -> None:
        with suppress(Conflict):  # Someone else was quicker, and the next look will tell.
            self._seat.deal(expected_version=self._told)

    def move(self, move: str) -> None:
        try:
            self._seat.move(move, expected_version=self._told)
        except Conflict as conflict:
            raise Illegal(conflict.code, conflict.detail) from None

    def rematch(self) -> None:
        self._seat, self._host, self._told = self._seat.rematch(), None, 0

    def record(self) -> Record:
        # The host's record has the seed, even a chosen one.
        return (self._host or self._seat).record()

    def leave(self) -> None:
        """Give the seat up, so that nobody is kept waiting, in this game or its rematch."""
        # One quick try: whoever pressed Ctrl-C wants their prompt back.
        with suppress(SevensError), Sevens(self._url, timeout=LEAVING_SECONDS, retries=0) as sevens:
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
                seat.update_seat(seat.you, bot=STAND_IN)


def _version_before_joining(seat: Game) -> int:
    """What the seat did until then was someone else's doing."""
    changes = (event for event in seat.events() if event["type"] == "seat_changed")
    return max(event["seq"] for event in changes if event["seat"] == seat.you) - 1


def _news_of(event: GameEvent) -> News:
    return News(
        event["type"],
        event["seat"],
        event["card"],
        event["timed_out"],
        event["result"],
        event["occupant"],
    )
