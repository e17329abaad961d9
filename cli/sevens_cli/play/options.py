"""The options of `sevens play`, and the seats and the match that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import click

from sevens_engine import HouseRules, Malformed, Match, Occupant
from sevens_engine.bots import BUILT_IN
from sevens_engine.rules import MAX_PLAYERS
from sevens_engine.text import NAME_LENGTH, is_valid_name, printable


@dataclass(frozen=True)
class PlayOptions:
    """The game that the player asks for."""

    players: int | None
    bot: Sequence[str]
    name: str | None
    seed: str | None
    rules: HouseRules
    url: str | None
    invite: int | None
    turn_seconds: int | None
    join: str | None
    seat: int | None

    def __post_init__(self) -> None:
        check_name(self.name)

    def occupants(self) -> list[Occupant]:
        """The player, then those invited, then the bots."""
        people = [Occupant(self.name), *[Occupant(open=True)] * (self.invite or 0)]
        return people + [
            Occupant(bot=bot) if bot in BUILT_IN else Occupant(printable(bot)[-NAME_LENGTH:])
            for bot in self._bots().values()
        ]

    def own_bots(self) -> dict[int, str]:
        """The bots that are not built in, by seat."""
        return {seat: bot for seat, bot in self._bots().items() if bot not in BUILT_IN}

    def _bots(self) -> dict[int, str]:
        people = 1 + (self.invite or 0)
        needed = people + len(self.bot)
        players = self.players or min(max(needed, 4), MAX_PLAYERS)
        if needed > players:
            raise click.UsageError(f"That takes {needed} seats, and the table has {players}.")
        return dict(zip(range(people, players), cycle(self.bot or ["heuristic"])))

    def match(self) -> Match:
        """A match with these options, which the engine checks."""
        try:
            return Match.new(len(self.occupants()), rules=self.rules, seed=self.seed)
        except Malformed as error:
            raise click.UsageError(str(error)) from None


def check_name(name: str | None) -> None:
    """Refuse a --name that a server would refuse."""
    if not is_valid_name(name or ""):
        raise click.UsageError(
            f"--name takes up to {NAME_LENGTH} characters, and no control characters."
        )
