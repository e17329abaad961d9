"""Calls a load test's bots with their seat's view alone, and checks their moves."""

from reprlib import repr as brief
from typing import Any

import click

from sevens_cli.loadtest.options import Options
from sevens_engine import GameView, Malformed
from sevens_engine.arena import BadBot, load_bot
from sevens_engine.arena.errors import describe
from sevens_engine.cards import name, parse_move


class BotError(Exception):
    """A bot raised, or chose a move that is not legal."""


class CheckedBot:
    """A bot whose moves are checked before they are sent. Raises `BadBot` if it cannot load."""

    def __init__(self, spec: str) -> None:
        self.name = spec
        self._bot = load_bot(spec)

    def choose(self, view: GameView) -> str:
        """A legal card in its short form, or `"pass"`, for the seat on turn."""
        options = view["legal_moves"]
        legal = options["cards"] + ["pass"] * options["can_pass"]
        try:
            answer = self._bot(seat_view(view))
        except (Exception, SystemExit) as error:
            raise BotError(f"The bot {self.name} raised {describe(error)}.") from None
        try:
            if (move := name(parse_move(answer))) in legal:
                return move
        except Malformed:
            pass
        raise BotError(
            f"The bot {self.name} returned {brief(answer)}, "
            f"when its legal moves were: {', '.join(legal)}."
        )


def load_bots(options: Options) -> list[CheckedBot]:
    """The bots that `--bot` names. One that cannot load is wrong usage."""
    try:
        return [CheckedBot(spec) for spec in options.bots]
    except BadBot as error:
        raise click.UsageError(str(error)) from None


def seat_view(view: Any) -> Any:
    """What the service would show the seat on turn, from that seat's view or the host's."""
    hidden = {"cards": None, "passes_left": None}
    seats = [seat if seat["seat"] == view["turn"] else seat | hidden for seat in view["seats"]]
    return view | {"you": view["turn"], "seats": seats, "metadata": None, "seed": None}
