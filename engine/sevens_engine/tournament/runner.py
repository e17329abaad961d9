"""`run`, a tournament's entry point: it checks the bots, plays what is left, and rates them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sevens_engine.arena.errors import BadBot, Interrupted
from sevens_engine.arena.faults import BotTotals, Thinking
from sevens_engine.arena.hosting.output import MAX_OUTPUT
from sevens_engine.arena.jobs import MAX_JOBS, Jobs
from sevens_engine.arena.runner import checked_settings
from sevens_engine.checks import check_range
from sevens_engine.errors import Malformed
from sevens_engine.rules import HouseRules
from sevens_engine.tournament.backend import Checked, Played, RoundBackend, Settings
from sevens_engine.tournament.entries import Entry, expanded, unique
from sevens_engine.tournament.fingerprints import (
    changed_files,
    digests_of,
    fingerprint,
    with_saved_files,
)
from sevens_engine.tournament.folder import FORMAT, Folder
from sevens_engine.tournament.schedule import Schedule
from sevens_engine.tournament.standings import NotLoaded, Results, standings
from sevens_engine.tournament.submissions import Submission, is_class, read_class
from sevens_engine.tournament.unpacking import Unpacker

PLAYERS = 4
DEALS = 200
MOVE_MS = 1_000
MAX_DEALS = 10**9


def run(
    bots: Sequence[str],
    out: str | Path,
    *,
    players: int = PLAYERS,
    deals: int = DEALS,
    move_ms: int = MOVE_MS,
    seed: str | int | None = None,
    jobs: int = 1,
    rules: HouseRules | None = None,
    progress: Callable[[int, int], None] = lambda played, games: None,
    notice: Callable[[str], None] = lambda text: None,
) -> Results:
    """Play each bot on `deals` deals from each seat, and rate them all.

    A bot is what `load_bot` takes, and its file may be a pattern. A zip file or a folder stands
    for the submissions in it. The games and the bots' output go to the folder `out`. Games that
    are already there are kept, unless one of their bots has changed. `progress` is told the games
    just played and the number to play, and `notice` of what was kept, of bots that do not load and
    of each bot's first faults.

    Raises `Malformed` for a bad argument or another tournament's folder, `BadBot` if fewer than
    two bots load, and `Interrupted` at Ctrl-C, with the results so far.
    """
    if os.name != "posix":
        raise Malformed("A tournament needs Linux, macOS or WSL.")
    if isinstance(bots, str) or not all(isinstance(bot, str) for bot in bots):
        raise Malformed("Give a list of bots, each named as text.")
    check_range("deals", deals, 1, MAX_DEALS)
    check_range("jobs", jobs, 1, MAX_JOBS)
    rules, new_seed = checked_settings(players, rules, seed, move_ms)
    folder = Folder(Path(out))

    with ExitStack() as stack:
        entered = _entered(bots, folder.path, stack)
        stack.enter_context(folder.locked())
        earlier = folder.earlier_settings()
        seed = str(earlier.get("seed")) if earlier and seed is None else new_seed
        settings = Settings(players, deals, move_ms, seed, rules)
        if earlier:
            _check_same(earlier, settings, [each.name for each in entered], folder)
        unpacker = Unpacker(folder.entries)
        entries = [each if isinstance(each, Entry) else unpacker.entry(each) for each in entered]
        return _Tournament(entries, settings, folder, earlier, notice).run(jobs, progress)


def _entered(bots: Sequence[str], out: Path, open_files: ExitStack) -> list[Entry | Submission]:
    entered: list[Entry | Submission] = []
    for spec in bots:
        entered += read_class(Path(spec), out, open_files) if is_class(spec) else expanded(spec)
    if len(entered) < 2:
        raise Malformed(f"Give at least two bots, not {[each.name for each in entered]}.")
    names = unique([each.name for each in entered])
    return [each._replace(name=name) for each, name in zip(entered, names, strict=True)]


def _stored(settings: Settings) -> dict[str, Any]:
    return settings._asdict() | {"rules": settings.rules.changed()}


def _check_same(
    earlier: dict[str, Any], settings: Settings, names: Sequence[str], folder: Folder
) -> None:
    """Refuse to mix the games of two tournaments, or to drop a bot that may just be forgotten."""
    differences = [
        f"it has {key} {earlier.get(key)}, not {value}"
        for key, value in _stored(settings).items()
        if earlier.get(key) != value
    ]
    # A student gets a number in brackets when a namesake enters.
    entered = {*names, *(name.rpartition(" (")[0] for name in names)}
    if missing := set(earlier["bots"]) - set(earlier.get("not_loaded", ())) - entered:
        differences.append(f"it has games of {', '.join(sorted(missing))}, not entered now")
    if differences:
        raise Malformed(
            f"{folder.path} holds another tournament: {differences[0]}. "
            "Give a new folder, or delete that one to start again."
        )


class _Tournament:
    """One run in a locked folder. `earlier` is the settings that it had, if any."""

    def __init__(
        self,
        entries: list[Entry],
        settings: Settings,
        folder: Folder,
        earlier: dict[str, Any],
        notice: Callable[[str], None],
    ) -> None:
        self._entries, self._settings, self._folder = entries, settings, folder
        self._earlier, self._notice = earlier, notice
        self._names = [entry.name for entry in entries]
        self._files = {entry.name: fingerprint(entry, folder.path) for entry in entries}
        self._totals = defaultdict(BotTotals, folder.earlier_thinking() if earlier else {})
        self._games_dealt: int = earlier.get("games_dealt", 0)
        self._loaded: dict[str, int] = {}
        self._not_loaded: list[NotLoaded] = []

    def run(self, jobs: int, progress: Callable[[int, int], None]) -> Results:
        logs = [self._folder.log_of(name) for name in self._names]
        if self._earlier.get("format") == 1:
            self._folder.rename_format_1_logs(self._earlier["bots"])
        log_sizes = [log.stat().st_size if log.exists() else 0 for log in logs]
        stuck, players = None, self._settings.players
        make = partial(RoundBackend, self._entries, logs, self._settings)
        with Jobs[Any, Any](make, jobs, self._names) as pool:
            try:
                pool.start()
                self._note_checks(pool.play(iter(range(len(self._entries)))))
            except KeyboardInterrupt:
                raise Interrupted(None, pool.stuck()) from None
            schedule, first_game = self._keep_what_stands(log_sizes)
            left = players * schedule.rounds_left()
            try:
                progress(0, left)
                for played in pool.play(schedule.rounds(first_game)):
                    self._note_round(played)
                    progress(players, left)
                pool.close_bots(self._notice)
            except KeyboardInterrupt:
                stuck = pool.stuck()
        results = self._finish()
        if stuck is not None:
            raise Interrupted(results if results.games else None, stuck)
        return results

    def _note_checks(self, checks: Iterable[Checked]) -> None:
        for number, (entry, checked) in enumerate(zip(self._entries, checks, strict=True)):
            if checked.problem:
                self._not_loaded.append(NotLoaded(entry.name, checked.problem))
                self._notice(f"{entry.name} did not load. {checked.problem}")
            else:
                self._loaded[entry.name] = number
                imported = digests_of(map(Path, checked.module_files), entry.submission or Path())
                self._files[entry.name] = imported | self._files[entry.name]
        if len(self._loaded) < 2:
            raise BadBot(f"A tournament needs two bots, and {len(self._loaded)} loaded.")

    def _keep_what_stands(self, log_sizes: Sequence[int]) -> tuple[Schedule, int]:
        """Remove the games that no longer stand. Returns what is left to play, and from where."""
        folder, (players, deals, _, seed, _) = self._folder, self._settings
        outdated = self._outdated()
        # By name, so that the order of the arguments decides nothing.
        schedule = Schedule([bot for _, bot in sorted(self._loaded.items())], players, deals, seed)
        kept = replaced = last_game = 0
        for records in folder.rounds(players):
            last_game, bots = records[-1]["game"], records[0]["bots"]
            if outdated.keys().isdisjoint(bots):
                schedule.add([self._loaded[name] for name in bots])
                kept += players
            else:
                replaced += players
        if replaced:
            # No later game may have a replaced one's number, and with it a deal that bots have met.
            self._games_dealt = max(self._games_dealt, last_game)
            folder.save_settings(self._earlier | {"games_dealt": self._games_dealt})
        folder.keep_rounds(players, without=outdated)
        for name, old_size in zip(self._names, log_sizes, strict=True):
            if old_size and (name in outdated or name not in self._earlier_players()):
                log = folder.log_of(name)
                log.write_bytes(log.read_bytes()[old_size:])
        for name in outdated:
            self._totals.pop(name, None)
        folder.save_thinking(self._thinking())
        self._save_settings()
        if self._earlier:
            self._say_what_was_kept(outdated, kept, replaced, players * schedule.rounds_left())
        return schedule, max(self._games_dealt, last_game)

    def _earlier_players(self) -> list[str]:
        absent = self._earlier.get("not_loaded", ())
        return [name for name in self._earlier.get("bots", ()) if name not in absent]

    def _outdated(self) -> dict[str, str]:
        """The bots whose earlier games no longer stand, each with the reason."""
        reasons = {}
        for name in self._earlier_players():
            if name not in self._loaded:
                reasons[name] = "no longer loads" if name in self._files else "has a new name"
            elif files := changed_files(self._earlier["files"][name], self._files[name]):
                reasons[name] = f"has changed ({', '.join(files[:3])}{', ...' * (len(files) > 3)})"
        return reasons

    def _say_what_was_kept(
        self, outdated: dict[str, str], kept: int, replaced: int, left: int
    ) -> None:
        earlier = self._earlier_players()
        late = [name for name in self._loaded if name not in earlier]
        if self._earlier["format"] == 1:
            self._notice(
                "In the games that are here, each deal was played from every seat, which favours a "
                "bot that remembers cards, and only each bot's main file was noted. "
                "For standings without that doubt, use a new folder."
            )
        for name, reason in outdated.items():
            self._notice(f"{name} {reason}, so its earlier games no longer count.")
        for name in late:
            self._notice(f"{name} is new.")
        if not (outdated or late):
            self._notice(f"Resuming: {kept:,} games are played and kept, and {left:,} are left.")
            return
        moved = f", and moved {replaced:,} to replaced.jsonl" * bool(replaced)
        self._notice(f"Kept {kept:,} games{moved}. {left:,} are left to play.")

    def _note_round(self, played: Played) -> None:
        self._folder.append(played.lines)
        for name, times in played.thinking:
            self._totals[name].add_times(times)
        for game, fault in played.faults:
            if self._totals[fault.bot].add_fault(fault.kind):
                self._notice(fault.describe(game))

    def _finish(self) -> Results:
        folder, settings = self._folder, self._settings
        for entry in self._entries:
            self._files[entry.name] = with_saved_files(self._files[entry.name], entry, folder.path)
            if (log := folder.log_of(entry.name)).exists() and log.stat().st_size >= MAX_OUTPUT:
                self._notice(f"{entry.name} printed a lot. After 1 MiB, {log} has only its faults.")
        self._save_settings()
        folder.save_thinking(thinking := self._thinking())
        games, rows = standings(sorted(self._loaded), folder.rounds(settings.players))
        for row in rows:
            # A run that was killed saved its time-outs with its games, but not its times.
            if row.faults.timed_out and (times := thinking.get(row.bot)):
                thinking[row.bot] = replace(times, max_ms=max(times.max_ms, settings.move_ms))
        return Results(games, rows, self._not_loaded, settings.seed, thinking, self._entries)

    def _thinking(self) -> dict[str, Thinking]:
        return {name: times for name, each in self._totals.items() if (times := each.thinking())}

    def _save_settings(self) -> None:
        self._folder.save_settings(
            {
                "format": FORMAT,
                "bots": self._names,
                **_stored(self._settings),
                "games_dealt": self._games_dealt,
                "not_loaded": [each.bot for each in self._not_loaded],
                "files": self._files,
            }
        )
