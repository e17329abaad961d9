"""What a run is to play. Each process of the run works from this alone."""

from dataclasses import dataclass
from pathlib import Path

from sevens_engine.bots import Bot
from sevens_engine.rules import HouseRules


@dataclass(frozen=True, slots=True)
class Plan:
    """Games count from 0 here, and from 1 for people. Game `n` is of deal `n // players`."""

    bots: tuple[str | Bot, ...]
    names: tuple[str, ...]
    rules: HouseRules
    seed: str
    games: range
    compiled: bool
    save_to: Path | None
    saved_games: range

    @property
    def players(self) -> int:
        return len(self.bots)
