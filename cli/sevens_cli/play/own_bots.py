"""The opponents that are the player's own bots, and so move from here, even on a server."""

from collections.abc import Mapping
from typing import Any

from sevens_engine import GameView


class OwnBots:
    """The bots that these BOT arguments name, by seat."""

    def __init__(self, specs: Mapping[int, str]) -> None:
        self.seats = {}
        if specs:
            from sevens_cli.own_bot import OwnBot  # The arena is slow to import.

            self.seats = {seat: OwnBot(spec) for seat, spec in specs.items()}

    def labelled(self, view: GameView) -> GameView:
        """The view, with their seats marked as bots. To the table they are people."""
        for seat in self.seats:
            shown: Any = view["seats"][seat]
            shown["bot"] = shown["bot"] or "your"
        return view

    def end_game(self) -> None:
        for bot in self.seats.values():
            bot.end_game()

    def close(self) -> None:
        for bot in self.seats.values():
            bot.close()
