"""The counts that an export or an import reports."""

from dataclasses import dataclass, field


@dataclass
class Tally:
    """How far it has got. Another thread may read it meanwhile."""

    games: int = 0
    results: int = 0
    erasures: int = 0
    games_present: int = 0
    """On import: those that the store had already, at the same version or a later one."""
    results_present: int = 0
    games_expired: int = 0
    warnings: list[str] = field(default_factory=list)
