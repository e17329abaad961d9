"""A load test's options. Its key and its headers may be secret, so they stay in the environment."""

import math
import os
import re
from dataclasses import Field, dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import click
from click import Choice, IntRange

from sevens_cli.flags import flag
from sevens_client.checks import server_url
from sevens_engine.arena.hosting.loading import FORMS
from sevens_engine.bots import BUILT_IN
from sevens_engine.rules import MAX_HANDS_TO_WIN, MAX_PLAYERS, MIN_PLAYERS

MAX_RATE, MAX_STEPS = 100_000, 1000

SCENARIOS = {
    "host": "a request a move, with the host token",
    "seats": "a waiting remote bot in each seat",
    "sockets": "a remote bot in each seat, on the WebSocket",
    "server-bots": "one remote seat against the server's bots",
    "batch": "many tables' moves in one request",
}
_SCENARIO_HELP = "\b\n" + "\n".join(f"{name}: {how}" for name, how in SCENARIOS.items())
_BOT_HELP = f"{FORMS}. Repeat it to seat several in turn."
_RATE_HELP = "Offer N moves a second whatever the service does, or climb until a threshold breaks."
API_KEY_VARIABLE, HEADERS_VARIABLE = "SEVENS_API_KEY", "SEVENS_HEADERS"
_OWN_HEADERS = re.compile(
    "Authorization|X-Sevens-Token|Idempotency-Key|Content-(Length|Encoding)|Transfer-Encoding"
    "|Upgrade|Sec-Websocket-.*"
)


class FiniteNumber(click.FloatRange):
    """A range that refuses `nan`, which no comparison would."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def _rates(text: str) -> tuple[float, ...]:
    """The rates that `N` or `FROM:TO:STEP` stands for."""
    numbers = [FiniteNumber(0.01, MAX_RATE).convert(part, None, None) for part in text.split(":")]
    if len(numbers) == 1:
        return (numbers[0],)
    steps = round((numbers[1] - numbers[0]) / numbers[-1], 6)
    if len(numbers) != 3 or not 1 <= steps < MAX_STEPS:
        raise ValueError(f"Give N, or FROM:TO:STEP that climbs in 2 to {MAX_STEPS:,} steps.")
    return tuple(round(numbers[0] + step * numbers[2], 6) for step in range(int(steps) + 1))


class Step(NamedTuple):
    """A stretch of a run, in seconds, and the moves a second that `--rate` offers in it, or 0."""

    start: float
    end: float
    rate: float


def _option(default: object, kind: Any, help: str, metavar: str = "N", **more: Any) -> Any:
    """A field whose metadata are the settings of its `click.Option`."""
    shown = None if isinstance(kind, Choice) else metavar
    return field(default=default, metadata={"type": kind, "help": help, "metavar": shown} | more)


_limit = partial(_option, None, FiniteNumber(0))


@dataclass(frozen=True, slots=True)
class Options:
    """What a run plays, and the thresholds that it must meet to pass."""

    url: str = _option("http://127.0.0.1:8000", str, "The service.", "URL", envvar="SEVENS_URL")
    tables: int = _option(None, IntRange(1, 100_000), "Games at once: 10, or a fifth of --rate.")
    seconds: float = _option(10, FiniteNumber(0, min_open=True), "How long to measure for.", "S")
    warmup: float = _option(0, FiniteNumber(0), "Play this long first, and do not time it.", "S")
    rate: tuple[float, ...] | None = _option(None, _rates, _RATE_HELP, "N|FROM:TO:STEP")
    step_seconds: float = _option(10, FiniteNumber(1), "How long each rate of a climb lasts.", "S")
    scenario: str = _option("host", Choice(SCENARIOS), _SCENARIO_HELP)
    bots: tuple[str, ...] = _option(("random",), str, _BOT_HELP, "BOT", multiple=True)
    server_bot: str = _option("heuristic", Choice(BUILT_IN), "The opponents in server-bots.")
    players: int = _option(4, IntRange(MIN_PLAYERS, MAX_PLAYERS), "Seats at each table.")
    hands_to_win: int = _option(1, IntRange(1, MAX_HANDS_TO_WIN), "Hands that win a game.")
    spectators: int = _option(0, IntRange(0, 1000), "Spectators who follow each table.")
    batch_size: int = _option(100, IntRange(1, 500), "The most moves in one request of batch.")
    think_ms: int = _option(0, IntRange(0, 600_000), "The mean pause before each move.")
    timeout: int = _option(10, IntRange(1, 600), "Seconds to wait for an answer or a bot.")
    workers: int = _option(1, IntRange(1, 256), "Processes that share the tables.")
    max_errors: int = _option(0, IntRange(0), "Fail with more.")
    max_p50_ms: float | None = _limit("Fail if the median latency is higher.")
    max_p99_ms: float | None = _limit("Fail if the 99th percentile is higher.")
    max_ms: float | None = _limit("Fail if any move takes longer.")
    min_moves_per_second: float | None = _limit("Fail with fewer, when steady.")

    def __post_init__(self) -> None:
        if re.search(r"[@?#\s]", self.url):  # Reports show it, so it must hold no secret.
            raise click.UsageError("The URL cannot hold a password, query, fragment or space.")
        try:
            (urlsplit(server_url(self.url)).hostname or "").encode("idna")
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        if len(self.bots) > self.players:
            raise click.UsageError(f"There are {len(self.bots)} bots for {self.players} seats.")
        if self.rate and self.think_ms:
            raise click.UsageError("--rate and --think-ms both set the pace. Give one of them.")

    @property
    def is_search(self) -> bool:
        """Whether the rate climbs, to find the service's capacity."""
        return len(self.rate or ()) > 1

    @property
    def steps(self) -> list[Step]:
        """What follows the warm-up. Only a search has more than one."""
        length = self.step_seconds if self.is_search else self.seconds
        rates = self.rate or (0,)
        ends = [round(self.warmup + (n + 1) * length, 6) for n in range(len(rates))]
        return list(map(Step, [self.warmup, *ends], ends, rates))


def _as_flag(option: Field[Any]) -> click.Option:
    singular = option.name.removesuffix("s") if "multiple" in option.metadata else option.name
    names = flag(singular), option.name
    return click.Option(names, default=option.default, show_envvar=True, **option.metadata)


COMMAND_OPTIONS = [_as_flag(option) for option in fields(Options)]
"""The flags of `sevens loadtest` that fill in `Options`."""

THRESHOLDS = [each.name for each in COMMAND_OPTIONS if each.name.startswith(("max_", "min_"))]
_LOAD = "url", "tables", "seconds", "warmup", "rate", "step_seconds", "workers"
TABLE_OPTIONS = [each for each in COMMAND_OPTIONS if each.name not in (*_LOAD, *THRESHOLDS)]
"""Those that the locustfile adds to `locust`, which has its own for the load and no thresholds."""


def extra_headers() -> dict[str, str]:
    """The headers of `--header`, which the environment holds one to a line."""
    headers = {}
    for line in filter(None, os.environ.get(HEADERS_VARIABLE, "").split("\n")):
        if not (match := re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):([ -~]*)", line, re.ASCII)):
            raise click.UsageError("A header must look like 'Name: value', in printable ASCII.")
        if _OWN_HEADERS.fullmatch(name := match[1].title()):
            raise click.UsageError(f"The header {name} is one that the load test sets itself.")
        headers[name] = match[2].strip()
    if offered := headers.get("Accept-Encoding"):  # Only those that the load test can read.
        readable = re.findall("(?:gzip|deflate)[^,]*", offered.lower())
        headers["Accept-Encoding"] = ", ".join(readable) or "identity"
    return headers


def key_header() -> dict[str, str]:
    """The header with the API key, if there is one."""
    key = os.environ.get(API_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise click.UsageError("An API key is printable ASCII, and this one is not.")
    return {"X-API-Key": key} if key else {}
