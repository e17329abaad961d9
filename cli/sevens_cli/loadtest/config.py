"""A load test's options, with their ranges and help. Nothing here needs Locust."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

import click

from sevens_cli.flags import flag
from sevens_engine.bots import BUILT_IN
from sevens_engine.rules import MAX_HANDS_TO_WIN, MAX_PLAYERS, MIN_PLAYERS

API_KEY_VARIABLE = "SEVENS_API_KEY"

SCENARIOS = {
    "host": "a request a move, with the host token",
    "seats": "a waiting remote bot in each seat",
    "server-bots": "one remote seat against the server's bots",
    "batch": "many tables' moves in one request",
}

CHOICES = {"scenario": list(SCENARIOS), "server_bot": list(BUILT_IN)}

RANGES = {
    "players": (MIN_PLAYERS, MAX_PLAYERS),
    "hands_to_win": (1, MAX_HANDS_TO_WIN),
    "batch_size": (1, 500),
    "think_ms": (0, 600_000),
    "timeout": (1, 600),
}

HELP = {
    "scenario": "How the tables play.",
    "players": "Seats at each table.",
    "hands_to_win": "Hands that a seat must win to end a game.",
    "bots": f"{', '.join(BUILT_IN)}, file.py:function or module:function. "
    "Repeat it to seat several in turn.",
    "server_bot": "The opponents in the server-bots scenario.",
    "batch_size": "The most moves in one request of the batch scenario.",
    "think_ms": "The mean pause before each move, in milliseconds.",
    "timeout": "Seconds to wait for an answer, and for the last games to finish.",
}


class BadConfig(click.UsageError):
    """Options that no load test can follow."""


class CannotRun(click.ClickException):
    """Why a load test cannot start, in one line that holds no secret."""


@dataclass(frozen=True, slots=True)
class LoadConfig:
    """The options that `sevens loadtest` and the locustfile share."""

    url: str = "http://127.0.0.1:8000"
    scenario: str = "host"
    players: int = 4
    hands_to_win: int = 1
    bots: tuple[str, ...] = ("random",)
    server_bot: str = "heuristic"
    batch_size: int = 100
    think_ms: int = 0
    timeout: int = 10

    def __post_init__(self) -> None:
        _check_url(self.url)
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise BadConfig(f"{flag(name)} must be from {low} to {high}.")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise BadConfig(f"{flag(name)} must be one of {', '.join(choices)}.")
        if len(self.bots) > self.players:
            raise BadConfig(f"There are {len(self.bots)} bots for {self.players} seats.")


class Thresholds(NamedTuple):
    """What a run must meet to pass."""

    max_errors: int = 0
    max_p50_ms: float | None = None
    max_p99_ms: float | None = None
    min_moves_per_second: float | None = None


def checked_api_key(text: str) -> str:
    """The key without the white space around it, if a header can carry it."""
    key = text.strip()
    if not (key.isascii() and key.isprintable()):
        raise BadConfig("An API key is printable ASCII, and this one is not.")
    return key


def _check_url(url: str) -> None:
    # No message repeats the URL, which may hold a secret.
    malformed = BadConfig("The URL must look like http://127.0.0.1:8000 or https://example.com.")
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna"), parts.port
    except ValueError:
        raise malformed from None
    plain = url.isascii() and url.isprintable() and " " not in url
    if parts.scheme not in ("http", "https") or not host or port == 0 or not plain:
        raise malformed
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise BadConfig(
            f"The URL cannot hold a password, query or fragment. A key goes in {API_KEY_VARIABLE}."
        )
