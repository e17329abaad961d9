"""A tournament's folder. Its games and its settings are all that a later run needs.

In format 1, whose settings have no `format`, a round's games share a deal, a record's `winner` may
be a seat that had forfeited, and a log's name starts with its bot's place among the bots.
"""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from sevens_engine.arena.faults import BotTotals, Thinking
from sevens_engine.errors import Malformed
from sevens_engine.records import forfeits
from sevens_engine.tournament.entries import file_name

FORMAT = 2

GameRecord: TypeAlias = dict[str, Any]
"""A record, with its `game`, `deal` and `bots`, and any `faults`."""

_RECORD_KEYS = {"game", "deal", "bots", "winner"}


class Folder:
    """The files of a tournament."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries = path / "entries"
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

    def log_of(self, name: str) -> Path:
        """The file for what a bot prints."""
        return self.path / "output" / f"{file_name(name)}.log"

    def earlier_settings(self) -> dict[str, Any]:
        """The settings of the games that have been played here, or nothing if none has been."""
        has_games = self._games.exists() and self._games.stat().st_size
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            settings = {"format": 1, "games_dealt": 0} | json.loads(self._settings.read_bytes())
            if settings["format"] > FORMAT:
                raise OSError(f"{self.path} is of a later release of Sevens. Upgrade to open it.")
            if settings["files"].keys() >= set(settings["bots"]):
                return settings if has_games or settings["games_dealt"] else {}
        if has_games:
            raise Malformed(f"{self.path} has games but no readable settings.json. Use another.")
        return {}

    def save_settings(self, settings: Mapping[str, Any]) -> None:
        _replace(self._settings, settings)

    def games(self) -> Iterator[GameRecord]:
        """The records, in order, without a last line that was written in part."""
        with suppress(FileNotFoundError), self._games.open("rb") as games:
            for place, line in enumerate(games, start=1):
                if line.endswith(b"\n"):
                    yield self._parse(line, place)

    def rounds(self, players: int) -> Iterator[list[GameRecord]]:
        """The records, a whole round at a time."""
        games, last, place = self.games(), 0, 0
        while len(records := list(islice(games, players))) == players:
            first = max(records[0]["game"] - 1, last) // players * players + 1
            for last, record in enumerate(records, start=first):
                place += 1
                if record["game"] != last:
                    raise self._damaged(place, f"game {last}")
            yield records

    def append(self, lines: str) -> None:
        """Add a round's games."""
        with self._games.open("ab") as games:
            games.write(lines.encode())

    def keep_rounds(self, players: int, without: Collection[str]) -> None:
        """Keep the whole rounds, but move those of these bots to replaced.jsonl."""
        draft = self._games.with_suffix(".tmp")
        with draft.open("w", encoding="utf-8") as kept:
            for records in self.rounds(players):
                lines = "".join(map(_line, records))
                if any(name in without for name in records[0]["bots"]):
                    with (self.path / "replaced.jsonl").open("a", encoding="utf-8") as replaced:
                        replaced.write(lines)
                else:
                    kept.write(lines)
        draft.replace(self._games)

    def rename_format_1_logs(self, names: list[str]) -> None:
        for place, name in enumerate(names, start=1):
            for log in self.path.glob(f"output/{place:02}-*.log"):
                log.replace(self.log_of(name))

    def earlier_thinking(self) -> dict[str, BotTotals]:
        """The thinking times that were saved. A run that was killed has saved none of its own."""
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            return {
                name: BotTotals(
                    moves=t["moves"], total_ms=t["moves"] * t["mean_ms"], max_ms=t["max_ms"]
                )
                for name, t in json.loads(self._thinking.read_bytes()).items()
            }
        return {}

    def save_thinking(self, thinking: Mapping[str, Thinking]) -> None:
        _replace(self._thinking, {name: asdict(times) for name, times in thinking.items()})

    def _parse(self, line: bytes, place: int) -> GameRecord:
        with suppress(ValueError, AttributeError):
            record: GameRecord = json.loads(line)
            if record.keys() >= _RECORD_KEYS and type(record["game"]) is int:
                return record
        raise self._damaged(place, "a game's record")

    def _damaged(self, place: int, expected: str) -> Malformed:
        return Malformed(
            f"Line {place} of {self._games} is not {expected}. "
            "Delete it and the lines after it, and those games will be played again."
        )


def _line(record: GameRecord) -> str:
    if record["winner"] in forfeits(record):
        record["winner"] = None
    return json.dumps(record, separators=(",", ":")) + "\n"


def _replace(path: Path, value: object) -> None:
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")
    draft.replace(path)
