"""What a run notes about each bot besides its wins: its faults, and its thinking time."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sevens_engine.arena.errors import FaultKind


class Fault(NamedTuple):
    """A turn on which a seat's bot gave no legal move. Hands and moves count from 1."""

    seat: int
    bot: str
    kind: FaultKind
    hand: int
    move: int
    cause: str
    traceback: str
    random_seed: int
    """What the random generators in the bot's process were seeded with for this game."""

    def describe(self, game: int) -> str:
        """The fault in a line, given its game's number."""
        where = f"game {game}, at move {self.move} of hand {self.hand}"
        return f"{self.bot} forfeited {where}. {self.cause}"


@dataclass(frozen=True, slots=True)
class Faults:
    """How many games a bot forfeited, by cause."""

    crashed: int = 0
    timed_out: int = 0
    illegal: int = 0

    def plus(self, kind: FaultKind) -> Self:
        return replace(self, **{kind: getattr(self, kind) + 1})

    @property
    def total(self) -> int:
        return self.crashed + self.timed_out + self.illegal


@dataclass(frozen=True, slots=True)
class Thinking:
    """How long a bot took over the moves that were timed. A time-out counts as the limit."""

    moves: int
    mean_ms: float
    max_ms: float


@dataclass(slots=True)
class BotTotals:
    """The running totals of one bot's faults and thinking time."""

    faults: Faults = field(default_factory=Faults)
    moves: int = 0
    total_ms: float = 0.0
    max_ms: float = 0.0

    def add_times(self, milliseconds: list[float]) -> None:
        self.moves += len(milliseconds)
        self.total_ms += sum(milliseconds)
        self.max_ms = max(self.max_ms, *milliseconds)

    def add_fault(self, kind: FaultKind) -> bool:
        """Count a fault, and say whether it is the first of its kind."""
        self.faults = self.faults.plus(kind)
        return bool(getattr(self.faults, kind) == 1)

    def thinking(self) -> Thinking | None:
        """None if no move was timed."""
        if not self.moves:
            return None
        return Thinking(self.moves, round(self.total_ms / self.moves, 3), round(self.max_ms, 3))
