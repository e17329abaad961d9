"""The settings of an arena run, which are all that a worker process is given."""

from dataclasses import dataclass
from pathlib import Path

from sevens_engine.bots.own import OwnBot
from sevens_engine.rules import HouseRules


@dataclass(frozen=True, slots=True)
class Plan:
    """The bots, rules and games of a run. Games count from 0."""

    bots: tuple[str | OwnBot, ...]
    names: tuple[str, ...]
    rules: HouseRules
    seed: str
    games: range
    compiled: bool
    save_to: Path | None
    saved_games: range
    save_limit: int
    save_faults_to: Path | None
    move_ms: int | None
    forfeit: bool
    """Whether a run carries on after a bot's fault. It is false if all the bots are built in."""
    isolated: bool
    """Whether each bot that is not built in has a process of its own."""

    @property
    def players(self) -> int:
        return len(self.bots)
