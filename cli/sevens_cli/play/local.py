"""A game against bots, on the engine's `Table`, with no server."""

from sevens_cli.play.own_bots import OwnBots
from sevens_engine import GameView, Record, record_of
from sevens_engine.cards import parse_move
from sevens_engine.events import EventView, event_view
from sevens_engine.table import Table

NOW = 0
"""A local game has no turn clock, and shows no times."""


class LocalSession:
    """The player has seat 0, and bots have the rest."""

    can_fill_seats = False

    def __init__(self, table: Table, own_bots: OwnBots) -> None:
        self._own_bots = own_bots
        self._table = table

    def poll(self) -> tuple[list[EventView], GameView]:
        events, self._table.new_events = self._table.new_events, []
        return [event_view(event) for event in events], self._own_bots.labelled(self._table.view(0))

    def wait(self, seconds: float | None = None) -> bool:
        if (seat := self._table.match.turn) in self._own_bots.seats:
            self.move(self._own_bots.seats[seat](self._table.view(seat)))
        else:
            self._table.step(NOW)
        return True

    def deal(self) -> None:
        self._table.deal(None, NOW)

    def move(self, move: str) -> None:
        self._table.move(parse_move(move), NOW)

    def resign(self) -> None:
        self._table.resign(0, NOW)

    def rematch(self) -> None:
        self._table = Table(self._table.match.rematch(), self._table.occupants)
        self._own_bots.end_game()

    def record(self) -> Record:
        return record_of(
            self._table.match, occupants=self._table.occupants, people=self._table.people
        )
