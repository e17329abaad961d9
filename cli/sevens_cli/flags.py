"""Kinds of command-line option that several commands use."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

Decorator: TypeAlias = Callable[[Any], Any]

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def flag(name: str) -> str:
    """An option's name on the command line: `think_ms` is `--think-ms`."""
    return f"--{name.replace('_', '-')}"


def int_option(name: str, low: int, high: int | None, help: str, **settings: Any) -> Decorator:
    """An option that takes a whole number from `low` to `high`."""
    return click.option(name, type=click.IntRange(low, high), metavar="N", help=help, **settings)


def store_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say where games are kept. `Settings.load` reads them."""
    redis_url = click.option(
        "--redis-url", metavar="URL", help="Keep games in Redis, not SQLite. [SEVENS_REDIS_URL]"
    )
    data_dir = click.option(
        "--data-dir", metavar="FOLDER", help="Where the SQLite file goes. [SEVENS_DATA_DIR]"
    )
    allow_data_loss = click.option(
        "--allow-data-loss",
        flag_value="true",
        help="Use a Redis whose games may be thrown away. [SEVENS_ALLOW_DATA_LOSS]",
    )
    return redis_url(data_dir(allow_data_loss(command)))
