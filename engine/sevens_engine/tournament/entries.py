"""A tournament's entries: their names, and how each is run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple

from sevens_engine.arena.hosting.loading import PROGRAM
from sevens_engine.shuffle import digest
from sevens_engine.text import printable

MAX_FILE_NAME = 200
"""In bytes, with room left for a hash and a suffix."""


class Entry(NamedTuple):
    """A bot as it was entered, under its name in the standings."""

    name: str
    spec: str
    """Its BOT argument, as seen from `folder`."""
    folder: Path | None = None
    """None for the current folder."""
    submission: Path | None = None
    """The folder of all that a student handed in."""
    problem: str | None = None
    """Why it has no bot to load."""


def expanded(spec: str) -> list[Entry]:
    """The entry for a BOT, or one for each match of a pattern such as `class/*/bot.py:choose`."""
    source, _, name = spec.rpartition(":")
    is_pattern = source.endswith(".py") and not spec.startswith(PROGRAM)
    matches = glob(source, recursive=True) if is_pattern and not Path(source).exists() else []  # noqa: PTH207
    return [Entry(each, each) for each in [f"{file}:{name}" for file in sorted(matches)] or [spec]]


def unique(names: Sequence[str]) -> Iterator[str]:
    """The names, with one that comes again numbered, as `random #2`.

    Case does not tell names apart, since on some systems it does not tell their files apart.
    """
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    for name in names:
        numbered = name
        while numbered.casefold() in taken:
            copies[name] += 1
            numbered = f"{name} #{copies[name] + 1}"
        taken.add(numbered.casefold())
        yield numbered


def file_name(name: str) -> str:
    """An entry's name, for its files. If it had to be changed, a hash keeps it apart."""
    safe = re.sub(r'[/\\:*?"<>|]+', "-", printable(name, "-")).strip(" .-")
    safe = safe.encode()[-MAX_FILE_NAME:].decode(errors="ignore")
    return name if safe == name != "" else f"{safe}-{digest(ascii(name)).hex()[:6]}".lstrip("-")
