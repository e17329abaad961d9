"""What one of a tournament's jobs does: it checks that bots load, and plays rounds."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sevens_engine.arena.errors import BadBot
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.games import Entrant, GameRunner
from sevens_engine.arena.hosting.loading import PROGRAM, check_bot
from sevens_engine.arena.hosting.process_bots import ProcessBot
from sevens_engine.arena.jobs import Activity, close_bots
from sevens_engine.rules import HouseRules
from sevens_engine.tournament.entries import Entry
from sevens_engine.tournament.schedule import Round

MAX_RUNNING_BOTS = 64
"""For each job. Past this, the bot that has waited longest is stopped until it plays again."""


class Settings(NamedTuple):
    """What a tournament is run with, besides its bots."""

    players: int
    deals: int
    move_ms: int
    seed: str
    rules: HouseRules


class Checked(NamedTuple):
    """Why a bot does not load, or else the Python files that it imported."""

    problem: str | None
    module_files: Sequence[str] = ()


class Played(NamedTuple):
    """A round's games as JSON Lines, its faults with their games, and each bot's move times."""

    lines: str
    faults: list[tuple[int, Fault]]
    thinking: list[tuple[str, list[float]]]


class RoundBackend:
    """Given a bot's number, it checks that bot. Given a round, it plays that."""

    def __init__(
        self, entries: Sequence[Entry], logs: Sequence[Path], settings: Settings, activity: Activity
    ) -> None:
        self._entries, self._logs, self._activity = entries, logs, activity
        self._move_ms = settings.move_ms
        self._runner = GameRunner(settings.players, settings.rules, settings.seed, True, activity)
        self._running: dict[int, Entrant] = {}
        """The one that played longest ago is first."""
        self._killed: set[str] = set()

    def play(self, task: int | Round) -> Checked | Played:
        return self._check(task) if isinstance(task, int) else self._play_round(task)

    def close(self, killed: set[str]) -> set[str]:
        bots = [(entrant.name, entrant.bot) for entrant in self._running.values()]
        return close_bots(bots, killed | self._killed)

    def _check(self, number: int) -> Checked:
        entry, log = self._entries[number], self._logs[number]
        if entry.problem:
            return Checked(entry.problem)
        self._activity.begin(number)
        try:
            check_bot(bot := self._entrant(number).bot)
        except BadBot as error:
            has_printed = entry.spec.startswith(PROGRAM) and log.exists()
            return Checked(f"{error} See {log}." if has_printed else str(error))
        finally:
            self._activity.end()
        return Checked(None, bot.module_files if isinstance(bot, ProcessBot) else ())

    def _play_round(self, round_: Round) -> Played:
        order = [self._entrant(bot) for bot in round_.bots]
        lines, faults, thinking = "", [], []
        for number in range(round_.first_game, round_.first_game + len(order)):
            game = self._runner.play(number, order)
            bots = [entrant.name for entrant in game.seated]
            place = {"game": number + 1, "deal": number + 1, "bots": bots}
            lines += json.dumps(place | game.record(), separators=(",", ":")) + "\n"
            thinking += [(bots[seat], times) for seat, times in game.thinking.items()]
            for fault in game.faults:
                faults.append((number + 1, fault))
                if isinstance(bot := game.seated[fault.seat].bot, ProcessBot):
                    bot.log.note(f"{fault.describe(number + 1)}\n{fault.traceback}")
        return Played(lines, faults, thinking)

    def _entrant(self, number: int) -> Entrant:
        entry = self._entries[number]
        running = self._running.pop(number, None)
        self._running[number] = running or Entrant(
            number,
            entry.name,
            entry.spec,
            folder=entry.folder,
            isolated=True,
            move_ms=self._move_ms,
            output=self._logs[number],
        )
        if len(self._running) > MAX_RUNNING_BOTS:
            idlest = self._running.pop(next(iter(self._running)))
            close_bots([(idlest.name, idlest.bot)], self._killed)
        return self._running[number]
