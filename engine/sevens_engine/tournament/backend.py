"""What one of a tournament's jobs does: it checks that bots load, and plays sittings."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sevens_engine.arena.errors import BadBot
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.games import GameRunner
from sevens_engine.arena.hosting.loading import PROGRAM, check_bot
from sevens_engine.arena.hosting.players import close_bot
from sevens_engine.arena.jobs import Activity
from sevens_engine.arena.seated_game import Entrant
from sevens_engine.rules import HouseRules
from sevens_engine.tournament.schedule import Sitting

MAX_RUNNING_BOTS = 64
"""For each job. Past this, the bot that has waited longest is stopped until it plays again."""
MAX_OUTPUT = 1 << 20
"""The bytes of a bot's output that are kept."""


class Entry(NamedTuple):
    """A bot as it was entered: its name in the standings, its BOT argument and its output file."""

    name: str
    spec: str
    output: Path


class Played(NamedTuple):
    """A sitting's games as JSON Lines, its faults with their games, and each bot's move times."""

    lines: str
    faults: list[tuple[int, Fault]]
    thinking: list[tuple[str, list[float]]]


class SittingBackend:
    """Given a bot's number, says why it does not load, or None. Given a sitting, plays it."""

    def __init__(
        self,
        entries: Sequence[Entry],
        rules: HouseRules,
        seed: str,
        move_ms: int,
        activity: Activity,
    ) -> None:
        self._entries, self._move_ms, self._activity = entries, move_ms, activity
        self._runner = GameRunner(rules, seed, True, activity)
        self._running: dict[int, Entrant] = {}
        """The one that played longest ago is first."""

    def play(self, task: int | Sitting) -> Played | str | None:
        return self._check(task) if isinstance(task, int) else self._sit(task)

    def close(self) -> None:
        for entrant in self._running.values():
            close_bot(entrant.bot)

    def _check(self, bot: int) -> str | None:
        entry = self._entries[bot]
        self._activity.begin(bot)
        try:
            check_bot(self._entrant(bot).bot)
        except BadBot as error:
            if entry.spec.startswith(PROGRAM) and _size(entry.output):
                return f"{error} See {entry.output}."
            return str(error)
        finally:
            self._activity.end()
            _trim(entry.output)
        return None

    def _sit(self, sitting: Sitting) -> Played:
        order = [self._entrant(bot) for bot in sitting.bots]
        first = sitting.number * len(order)
        lines, faults, thinking = "", [], []
        for game in self._runner.play_deal(sitting.deal, order, range(first, first + len(order))):
            bots = [entrant.name for entrant in game.seated]
            place = {"game": game.number + 1, "deal": sitting.deal + 1, "bots": bots}
            lines += json.dumps(place | game.record(), separators=(",", ":")) + "\n"
            thinking += [(bots[seat], times) for seat, times in game.thinking.items()]
            for fault in game.faults:
                faults.append((game.number + 1, fault))
                output = self._entries[game.seated[fault.seat].number].output
                with output.open("a", encoding="utf-8", errors="backslashreplace") as log:
                    log.write(f"{fault.describe(game.number + 1)}\n{fault.traceback}")
        for bot in sitting.bots:
            _trim(self._entries[bot].output)
        return Played(lines, faults, thinking)

    def _entrant(self, bot: int) -> Entrant:
        name, spec, output = self._entries[bot]
        running = self._running.pop(bot, None)
        self._running[bot] = running or Entrant(
            bot, name, spec, isolated=True, move_ms=self._move_ms, output=output
        )
        if len(self._running) > MAX_RUNNING_BOTS:
            close_bot(self._running.pop(next(iter(self._running))).bot)
        return self._running[bot]


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _trim(output: Path) -> None:
    if _size(output) > MAX_OUTPUT:
        os.truncate(output, MAX_OUTPUT)
