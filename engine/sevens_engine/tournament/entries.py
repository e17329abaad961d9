"""From BOT arguments to a tournament's entries."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import glob
from hashlib import file_digest
from pathlib import Path

from sevens_engine.arena.hosting.loading import PROGRAM


def expanded(specs: Sequence[str]) -> Iterator[str]:
    """The arguments, with a pattern such as `class/*/bot.py:choose` replaced by its matches."""
    for spec in specs:
        source, _, name = spec.rpartition(":")
        is_pattern = source.endswith(".py") and not spec.startswith(PROGRAM)
        matches = glob(source, recursive=True) if is_pattern and not Path(source).exists() else []  # noqa: PTH207
        yield from [f"{match}:{name}" for match in sorted(matches)] or [spec]


def unique_names(specs: Sequence[str]) -> list[str]:
    """A name for each. A bot that is entered again is rated apart, as `random #2`."""
    seen: Counter[str] = Counter()
    names = []
    for spec in specs:
        seen[spec] += 1
        names.append(spec if seen[spec] == 1 else f"{spec} #{seen[spec]}")
    return names


def fingerprint(spec: str) -> str | None:
    """A digest of a bot's main file, if it can be told, to notice an edit before resuming."""
    with suppress(OSError, ValueError):
        source = spec.rpartition(":")[0]
        if spec.startswith(PROGRAM):
            # The program itself, or else the script that an interpreter is given.
            paths = shlex.split(spec.removeprefix(PROGRAM))[:2]
            paths = paths[:1] if paths and paths[0].startswith(".") else paths[::-1]
        else:
            paths = [source, source.replace(".", "/") + ".py"]
        for path in filter(Path.is_file, map(Path, paths)):
            with path.open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return None
