"""A tournament's folder. Its games are the only state that resuming needs."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from sevens_engine.arena.faults import Conduct
from sevens_engine.errors import Malformed
from sevens_engine.tournament.standings import Records

_RECORD_KEYS = {"game", "deal", "bots", "winner"}


class Folder:
    """The files of a tournament with this many seats at a table."""

    def __init__(self, path: Path, players: int) -> None:
        self.path = path
        self._players = players
        self._games = path / "games.jsonl"
        self._settings = path / "settings.json"
        self._thinking = path / "thinking.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder if need be, and keep any other run out of it."""
        (self.path / "output").mkdir(parents=True, exist_ok=True)
        with (self.path / ".lock").open("w") as lock:
            try:
                os.lockf(lock.fileno(), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                raise Malformed(f"Another tournament is running in {self.path}.") from None
            yield

    def output_of(self, number: int, name: str) -> Path:
        """The file for what a bot prints. `number` is its place among the bots, from 0."""
        plain = re.sub(r"[^A-Za-z0-9_.]+", "-", name)[-80:].strip("-.")
        return self.path / "output" / f"{number + 1:02}-{plain}.log"

    def earlier_settings(self) -> dict[str, Any] | None:
        """The settings of the games that are here, or None if there are no games."""
        if not self._games.exists() or not self._games.stat().st_size:
            return None
        with suppress(FileNotFoundError, ValueError):
            if isinstance(settings := json.loads(self._settings.read_bytes()), dict):
                return settings
        raise Malformed(f"{self.path} has games but no readable settings.json. Use another folder.")

    def save_settings(self, settings: Mapping[str, Any]) -> None:
        _replace(self._settings, settings)

    def keep_whole_sittings(self) -> int:
        """Cut off a last sitting that was written in part. Returns how many are left."""
        with self._games.open("a+b") as games:
            games.seek(0)
            lines = size = whole = 0
            for line in games:
                if line.endswith(b"\n"):
                    lines, size = lines + 1, size + len(line)
                    self._parse(line, lines)
                    whole = whole if lines % self._players else size
            games.truncate(whole)
        return lines // self._players

    def append(self, lines: str) -> None:
        """Add a sitting's games."""
        with self._games.open("ab") as games:
            games.write(lines.encode())

    def sittings(self) -> Iterator[Records]:
        """The games so far, a whole sitting at a time."""
        with self._games.open("rb") as games:
            records = (json.loads(line) for line in games if line.endswith(b"\n"))
            while len(sitting := list(islice(records, self._players))) == self._players:
                yield sitting

    def earlier_thinking(self) -> dict[str, Conduct]:
        """The thinking times that were saved. A run that was killed has saved none of its own."""
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            return {
                name: Conduct(
                    moves=t["moves"], total_ms=t["moves"] * t["mean_ms"], max_ms=t["max_ms"]
                )
                for name, t in json.loads(self._thinking.read_bytes()).items()
            }
        return {}

    def save_thinking(self, thinking: Mapping[str, Any]) -> None:
        _replace(self._thinking, {name: asdict(times) for name, times in thinking.items()})

    def _parse(self, line: bytes, number: int) -> None:
        with suppress(ValueError, AttributeError):
            record = json.loads(line)
            if record.keys() >= _RECORD_KEYS and record["game"] == number:
                return
        raise Malformed(
            f"Line {number} of {self._games} is not game {number}. "
            "Delete it and the lines after it, and those games will be played again."
        )


def _replace(path: Path, value: object) -> None:
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
    draft.replace(path)
