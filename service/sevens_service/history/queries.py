"""What an app can ask of the archive."""

from typing import NamedTuple

RESULTS_CURSOR = "[0-9]{1,15}"
"""The `seq` of a page's last result."""
LEADERBOARD_CURSOR = "-?[0-9]{1,9}_[0-9a-f]{32}"
"""The score and the `user_key` of a page's last entry."""
PAGE_SIZE = 50


class ResultsQuery(NamedTuple):
    """Which of an app's results to list: newest first, or with `after`, oldest first."""

    user_id: str | None = None
    tag: str | None = None
    leaderboard: str | None = None
    after: int | None = None
    cursor: str | None = None
    limit: int = PAGE_SIZE


class LeaderboardQuery(NamedTuple):
    """Which entries of a leaderboard to list."""

    name: str
    user_id: str | None = None
    cursor: str | None = None
    limit: int = PAGE_SIZE
