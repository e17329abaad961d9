"""The options of `sevens play`, and the seats and the match that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import click

from sevens_engine import HouseRules, Malformed, Match, Occupant
from sevens_engine.rules import MAX_PLAYERS
from sevens_engine.text import NAME_LENGTH, is_valid_name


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
        if not is_valid_name(self.name or ""):
            raise click.UsageError(
                f"--name takes up to {NAME_LENGTH} characters, and no control characters."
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
            return Match.new(len(self.occupants()), rules=self.rules, seed=self.seed)
        except Malformed as error:
            raise click.UsageError(str(error)) from None
