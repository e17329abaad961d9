"""The options of `sevens play`, and the game that they add up to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import click

from sevens_cli.terminal.drawing import LONGEST_NAME
from sevens_engine import HouseRules, Malformed, Match, Occupant
from sevens_engine.rules import MAX_PLAYERS, LeftoverPoints

_NAME = re.compile(f"[^\0-\x1f\x7f-\x9f\ud800-\udfff]{{0,{LONGEST_NAME}}}")


@dataclass(frozen=True)
class Wishes:
    """The game that the player asks for."""

    players: int | None
    bot: Sequence[str]
    name: str | None
    seed: str | None
    hands_to_win: int
    leftover_points: LeftoverPoints
    opening_card: str
    voluntary_passes: int
    url: str | None
    invite: int | None
    turn_seconds: int | None
    join: str | None
    seat: int | None

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name or ""):
            raise click.UsageError(
                f"--name takes up to {LONGEST_NAME} characters, and no control characters."
            )

    def occupants(self) -> list[Occupant]:
        """The player, then those invited, then the bots."""
        people = [Occupant(self.name), *[Occupant(open=True)] * (self.invite or 0)]
        needed = len(people) + len(self.bot)
        players = self.players or min(max(needed, 4), MAX_PLAYERS)
        if needed > players:
            raise click.UsageError(f"That takes {needed} seats, and the table has {players}.")
        bots = islice(cycle(self.bot or ["heuristic"]), players - len(people))
        return people + [Occupant(bot=bot) for bot in bots]

    def match(self) -> Match:
        """A match with these options, which the engine checks."""
        try:
            rules = HouseRules(
                self.hands_to_win, self.leftover_points, self.opening_card, self.voluntary_passes
            )
            return Match.new(len(self.occupants()), rules=rules, seed=self.seed)
        except Malformed as error:
            raise click.UsageError(str(error)) from None
