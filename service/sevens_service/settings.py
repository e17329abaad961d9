"""The service's settings, and the only reader of the environment."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote

from platformdirs import user_data_path

from sevens_service import limits
from sevens_service.apps import App, read_apps, read_setting_file
from sevens_service.cores import usable_cores

PLATFORMS_REDIS_VARIABLES = "REDIS_URL", "REDIS_TLS_URL", "REDISCLOUD_URL", "VALKEY_URL"


class StartupError(Exception):
    """Why the service cannot start, in one line that holds no password."""


class Rate(NamedTuple):
    """A rate limit: how many are allowed in a window of so many seconds."""

    allowed: int
    seconds: int


@dataclass(frozen=True, slots=True)
class Settings:
    """Each field is read from the variable `SEVENS_` and its name in capitals.

    With `_FILE` added, the variable names a file that holds the value. Of `timeouts`,
    only `idle` can be set, by `SEVENS_IDLE_SECONDS`.
    """

    host: str = "127.0.0.1"
    port: int = 8000
    workers: int | None = None
    redis_url: str | None = field(default=None, repr=False)
    redis_wait_replicas: int | None = None
    """With None, a write waits for the replicas that are linked."""
    allow_data_loss: bool = False
    data_dir: Path = field(default_factory=lambda: user_data_path("sevens", appauthor=False))
    game_ttl: int = 604_800
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    cors_origins: tuple[str, ...] = ("*",)
    rate_limit: Rate = field(default=Rate(30_000, 60))
    trusted_proxies: int = 0
    max_waiters: int = 15_000
    log_level: str = "info"
    apps: tuple[App, ...] = ()
    archive_url: str | None = field(default=None, repr=False)
    timeouts: limits.Timeouts = field(default_factory=limits.Timeouts)
    frame_ancestors: tuple[str, ...] = ("'none'",)

    def __post_init__(self) -> None:
        if not self.redis_url and (self.workers or 1) > 1:
            raise StartupError(
                "SQLite serves with one worker. For more, keep games in Redis: pass --redis-url."
            )
        if not self.redis_url and self.redis_wait_replicas:
            raise StartupError("SEVENS_REDIS_WAIT_REPLICAS needs Redis: pass --redis-url.")
        if any(key in self.api_keys for app in self.apps for key in app.keys):
            raise StartupError("A key cannot be in both SEVENS_APPS and SEVENS_API_KEYS.")

    @classmethod
    def load(cls, flags: Mapping[str, str | None]) -> Self:
        """Read the command line's flags, then the environment. An empty value counts as unset.

        `flags` has every flag, given or not. It is empty under a WSGI server.
        """
        values = {}
        for name, read in _READERS.items():
            source, text = _source_of(name, flags.get(name))
            try:
                if source.endswith("_FILE"):
                    values[name] = read(_read_value(text))
                elif text:
                    values[name] = read(text)
            except ValueError as error:
                raise StartupError(f"{source} must be {error}.") from None
        # The image sets SEVENS_DATA_DIR, so that shows a choice of SQLite only if no flag could.
        if "redis_url" not in values and not (flags or values).get("data_dir"):
            _refuse_platforms_redis("--data-dir" if flags else "SEVENS_DATA_DIR")
        if idle := values.pop("idle_seconds", None):
            values["timeouts"] = limits.Timeouts(idle=idle)
        return cls(**values)

    @property
    def needs_api_key(self) -> bool:
        """Whether creating a game needs a key: a plain one, or an app's."""
        return bool(self.api_keys or self.apps)

    @property
    def chosen_archive_url(self) -> str | None:
        """As asked, or else a file beside SQLite's games. With Redis there is no default."""
        if self.archive_url or self.redis_url:
            return None if self.archive_url == "none" else self.archive_url
        return f"sqlite:///{quote(str(self.default_archive_file))}"

    @property
    def default_archive_file(self) -> Path:
        """Where results are kept beside SQLite's games."""
        return self.data_dir / "archive.sqlite3"

    @property
    def worker_count(self) -> int:
        """As asked, or else one a core with Redis, and one with SQLite."""
        if self.workers or not self.redis_url:
            return self.workers or 1
        return usable_cores()


def ignored_port_variable(settings: Settings) -> list[str]:
    """A warning if a hosting platform expects the server on another port."""
    port = _variable("PORT")
    if port in ("", str(settings.port)):
        return []
    return [
        "PORT is set, but Sevens reads only SEVENS_PORT."
        " To listen there, set SEVENS_PORT to $PORT, and SEVENS_HOST to 0.0.0.0."
    ]


def _refuse_platforms_redis(choosing_sqlite: str) -> None:
    """A platform that offers a Redis wipes its local disk at each deploy."""
    for name in PLATFORMS_REDIS_VARIABLES:
        if _variable(name):
            raise StartupError(
                f"{name} is set, but Sevens reads only SEVENS_REDIS_URL, and games on this disk"
                f" may be lost at the next deploy. Set SEVENS_REDIS_URL to ${name}, or to keep"
                f" games in SQLite, give {choosing_sqlite}."
            )


def _source_of(name: str, flag: str | None) -> tuple[str, str]:
    """The flag or the variable that gives a setting, and its text."""
    variable = f"SEVENS_{name.upper()}"
    if flag and flag.strip():
        return f"--{name.replace('_', '-')} ({variable})", flag.strip()
    if path := _variable(f"{variable}_FILE"):
        if _variable(variable):
            raise StartupError(f"Set {variable} or {variable}_FILE, and not both.")
        return f"{variable}_FILE", path
    return variable, _variable(variable)


def _read_value(path: str) -> str:
    """An empty file is refused, since a secret that failed to arrive must not open the server."""
    if not (text := read_setting_file(path).strip()):
        raise ValueError("the path of a file that is not empty")
    return text


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    # Kubernetes, and Docker's links, set this to the address of a service named `sevens`.
    return "" if name == "SEVENS_PORT" and re.match("(tcp|udp|sctp)://", value) else value


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,10}", text) or not low <= int(text) <= high:
            raise ValueError(f"a whole number from {low} to {high}, not {text!r:.40}")
        return int(text)

    return read


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false", "1", "0"):
        raise ValueError(f"true or false, not {text!r:.40}")
    return text.lower() in ("true", "1")


def _entries(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (entry.strip() for entry in text.split(","))))


def _api_keys(text: str) -> tuple[str, ...]:
    keys = _entries(",".join(text.splitlines()))
    if not keys or not all(key.isascii() and key.isprintable() for key in keys):
        raise ValueError("one or more keys of printable ASCII, separated by commas or lines")
    return keys


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.lower().rstrip("/") for origin in _entries(text))
    if not origins or not all(re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*\s]+", o) for o in origins):
        raise ValueError(f"* or origins such as https://example.com, not {text!r:.80}")
    return origins


def _frame_ancestors(text: str) -> tuple[str, ...]:
    """Sources as Content-Security-Policy writes them, separated by commas or by spaces."""
    words = [word.strip("'").rstrip("/") for word in text.lower().replace(",", " ").split()]
    source = r"\*|self|[a-z][a-z0-9+.-]*://(\*\.)?[a-z0-9.-]+(:([0-9]+|\*))?"
    if words != ["none"] and not (words and all(re.fullmatch(source, word) for word in words)):
        raise ValueError(f"*, self or origins such as https://example.com, not {text!r:.80}")
    return tuple(f"'{word}'" if word in ("self", "none") else word for word in words)


def _rate(text: str) -> Rate:
    found = re.fullmatch(r"([1-9][0-9]{0,11}) */ *(second|minute|hour)", text.lower())
    if not found:
        raise ValueError(f"N/second, N/minute or N/hour, with N from 1, not {text!r:.40}")
    return Rate(int(found[1]), {"second": 1, "minute": 60, "hour": 3600}[found[2]])


def _archive_url(text: str) -> str:
    if text.lower() == "none":
        return "none"
    if not re.fullmatch("postgres(ql)?://.*|sqlite:///(?!:memory:).+", text):
        raise ValueError("postgresql://..., sqlite:/// and a file's path, or none")
    return text


def _log_level(text: str) -> str:
    if text.lower() not in ("info", "warning", "error"):
        raise ValueError(f"info, warning or error, not {text!r:.40}")
    return text.lower()


_READERS: dict[str, Callable[[str], Any]] = {
    "host": str,
    "port": _whole(0, 65_535),
    "workers": _whole(1, 256),
    "redis_url": str,
    "redis_wait_replicas": _whole(0, 16),
    "allow_data_loss": _boolean,
    "data_dir": lambda text: Path(text).expanduser().absolute(),
    "game_ttl": _whole(1, 10 * 365 * 86_400),
    "api_keys": _api_keys,
    "cors_origins": _origins,
    "frame_ancestors": _frame_ancestors,
    "rate_limit": _rate,
    "trusted_proxies": _whole(0, 16),
    # A waiter holds a connection, and the rest are kept for requests that do not wait.
    "max_waiters": _whole(0, limits.CONNECTIONS - 1000),
    "idle_seconds": _whole(1, 86_400),
    "log_level": _log_level,
    "apps": read_apps,
    "archive_url": _archive_url,
}
