"""A load test's options, each declared once with its type and help. Nothing here needs Locust."""

import math
from dataclasses import Field, dataclass, field, fields
from typing import Any
from urllib.parse import urlsplit

import click
from click import Choice, IntRange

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
_SCENARIO_HELP = "\b\n" + "\n".join(f"{name}: {how}" for name, how in SCENARIOS.items())
_BOT_HELP = f"{', '.join(BUILT_IN)}, file.py:function or module:function. Repeat it for several."


class CannotRun(click.ClickException):
    """Why a load test cannot start, in one line that holds no secret."""


class _Number(click.FloatRange):
    """A range that refuses `nan`, which no comparison would."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def _option(default: object, kind: Any, help: str, metavar: str = "N", **more: Any) -> Any:
    """A field whose metadata are the settings of its `click.Option`."""
    shown = None if isinstance(kind, Choice) else metavar
    return field(default=default, metadata={"type": kind, "help": help, "metavar": shown} | more)


@dataclass(frozen=True, slots=True)
class Options:
    """What a run plays, and the thresholds that it must meet to pass."""

    url: str = _option("http://127.0.0.1:8000", str, "The service.", "URL", envvar="SEVENS_URL")
    tables: int = _option(10, IntRange(1, 100_000), "Games at once.")
    seconds: float = _option(10, _Number(0, min_open=True), "How long to start games for.", "S")
    scenario: str = _option("host", Choice(SCENARIOS), _SCENARIO_HELP)
    bots: tuple[str, ...] = _option(("random",), str, _BOT_HELP, "BOT", multiple=True)
    server_bot: str = _option("heuristic", Choice(BUILT_IN), "The opponents in server-bots.")
    players: int = _option(4, IntRange(MIN_PLAYERS, MAX_PLAYERS), "Seats at each table.")
    hands_to_win: int = _option(1, IntRange(1, MAX_HANDS_TO_WIN), "Hands that win a game.")
    batch_size: int = _option(100, IntRange(1, 500), "The most moves in one request of batch.")
    think_ms: int = _option(0, IntRange(0, 600_000), "The mean pause before each move.")
    timeout: int = _option(10, IntRange(1, 600), "Seconds to wait for an answer or the last games.")
    workers: int = _option(1, IntRange(1, 256), "Processes that share the tables.")
    max_errors: int = _option(0, IntRange(0), "Fail with more.")
    max_p50_ms: float | None = _option(None, _Number(0), "Fail if the median latency is higher.")
    max_p99_ms: float | None = _option(None, _Number(0), "Fail if the 99th percentile is higher.")
    min_moves_per_second: float | None = _option(None, _Number(0), "Fail with fewer.")

    def __post_init__(self) -> None:
        _check_url(self.url)
        for option in LOCUST_OPTIONS:  # Locust's web view does not check what is typed into it.
            value, kind, [name] = getattr(self, option.name), option.type, option.opts
            if isinstance(kind, IntRange) and not kind.min <= value <= kind.max:
                raise click.UsageError(f"{name} must be from {kind.min} to {kind.max}.")
            if isinstance(kind, Choice) and value not in kind.choices:
                raise click.UsageError(f"{name} must be one of {', '.join(kind.choices)}.")
        if len(self.bots) > self.players:
            raise click.UsageError(f"There are {len(self.bots)} bots for {self.players} seats.")


def _as_flag(option: Field[Any]) -> click.Option:
    singular = option.name.removesuffix("s") if "multiple" in option.metadata else option.name
    names = flag(singular), option.name
    return click.Option(names, default=option.default, show_envvar=True, **option.metadata)


COMMAND_OPTIONS = [_as_flag(option) for option in fields(Options)]
"""The flags of `sevens loadtest` that fill in `Options`."""

_NOT_FOR_LOCUST = "url", "tables", "seconds", "workers", "max_", "min_"
LOCUST_OPTIONS = [each for each in COMMAND_OPTIONS if not each.name.startswith(_NOT_FOR_LOCUST)]
"""Those that the locustfile adds to `locust`, which has its own for the load and no thresholds."""


def checked_api_key(text: str) -> str:
    """The key without the white space around it, if a header can carry it."""
    key = text.strip()
    if not (key.isascii() and key.isprintable()):
        raise click.UsageError("An API key is printable ASCII, and this one is not.")
    return key


def _check_url(url: str) -> None:
    # No message repeats the URL, which may hold a secret.
    malformed = "The URL must look like http://127.0.0.1:8000 or https://example.com."
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna"), parts.port
    except ValueError:
        raise click.UsageError(malformed) from None
    plain = url.isascii() and url.isprintable() and " " not in url
    if parts.scheme not in ("http", "https") or not host or port == 0 or not plain:
        raise click.UsageError(malformed)
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise click.UsageError(
            f"The URL cannot hold a password, query or fragment. A key goes in {API_KEY_VARIABLE}."
        )
