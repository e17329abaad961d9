"""`run`, a tournament's entry point: it checks the bots, plays what is left, and rates them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sevens_engine.arena.errors import BadBot, Interrupted
from sevens_engine.arena.faults import Conduct
from sevens_engine.arena.jobs import MAX_JOBS, Jobs
from sevens_engine.arena.runner import checked_settings
from sevens_engine.checks import check_range
from sevens_engine.errors import Malformed
from sevens_engine.rules import HouseRules
from sevens_engine.tournament.backend import Entry, Played, SittingBackend
from sevens_engine.tournament.entries import expanded, fingerprint, unique_names
from sevens_engine.tournament.folder import Folder
from sevens_engine.tournament.schedule import schedule, sitting_count
from sevens_engine.tournament.standings import NotLoaded, Results, standings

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
    """Play each bot on `deals` deals, from every seat, and rate them all.

    A bot is what `load_bot` takes, and its file may be a pattern. The games and the bots' output
    go to the folder `out`. If that holds part of the same tournament, only the rest is played.
    `progress` is told the games just played and the number to play, and `notice` of bots that do
    not load and of each bot's first faults.

    Raises `Malformed` for a bad argument or another tournament's folder, `BadBot` if fewer than
    two bots load, and `Interrupted` at Ctrl-C, with the results so far.
    """
    if os.name != "posix":
        raise Malformed("A tournament needs Linux, macOS or WSL.")
    if isinstance(bots, str) or not all(isinstance(bot, str) for bot in bots):
        raise Malformed("Give a list of bots, each named as text.")
    specs = list(expanded(bots))
    if len(specs) < 2:
        raise Malformed(f"Give at least two bots, not {specs}.")
    check_range("deals", deals, 1, MAX_DEALS)
    check_range("jobs", jobs, 1, MAX_JOBS)
    rules, new_seed = checked_settings(players, rules, seed, move_ms)
    folder = Folder(Path(out), players)
    names = unique_names(specs)
    entries = [Entry(name, specs[n], folder.output_of(n, name)) for n, name in enumerate(names)]

    with folder.locked():
        earlier = folder.earlier_settings()
        seed = str(earlier.get("seed")) if earlier and seed is None else new_seed
        settings: dict[str, Any] = {"bots": names, "players": players, "deals": deals}
        settings |= {"move_ms": move_ms, "seed": seed, "rules": rules.changed()}
        settings["files"] = {entry.name: fingerprint(entry.spec) for entry in entries}
        _check_same(earlier, settings, folder.path)
        done = folder.keep_whole_sittings()
        conduct = defaultdict(Conduct, folder.earlier_thinking() if earlier else {})
        loaded: list[int] = []
        not_loaded: list[NotLoaded] = []

        def results() -> Results:
            thinking = {name: t for name, each in conduct.items() if (t := each.thinking())}
            folder.save_thinking(thinking)
            games, rows = standings([names[bot] for bot in loaded], folder.sittings)
            return Results(games, rows, not_loaded, str(seed), thinking)

        stuck = None
        make = partial(SittingBackend, entries, rules, seed, move_ms)
        with Jobs[Any, Any](make, jobs, names) as pool:
            try:
                pool.start()
                for bot, cause in enumerate(pool.play(iter(range(len(entries))))):
                    if cause:
                        not_loaded.append(NotLoaded(names[bot], cause))
                        notice(f"{names[bot]} did not load. {cause}")
                    else:
                        loaded.append(bot)
                if len(loaded) < 2:
                    raise BadBot(f"A tournament needs two bots, and {len(loaded)} loaded.")
                settings["not_loaded"] = [each.bot for each in not_loaded]
                _check_same(earlier, settings, folder.path)
                folder.save_settings(settings)
            except KeyboardInterrupt:
                raise Interrupted(None, pool.stuck()) from None

            left = players * (sitting_count(len(loaded), players, deals) - done)
            if done:
                notice(f"Resuming: {players * done:,} games are played, and {left:,} are left.")
            sittings = (
                sitting._replace(bots=tuple(loaded[bot] for bot in sitting.bots))
                for sitting in islice(schedule(len(loaded), players, deals, seed), done, None)
            )
            try:
                progress(0, left)
                for played in pool.play(sittings):
                    folder.append(played.lines)
                    _note(played, conduct, notice)
                    progress(players, left)
            except KeyboardInterrupt:
                stuck = pool.stuck()
                pool.stop()
        so_far = results()
    if stuck is not None:
        raise Interrupted(so_far if so_far.games else None, stuck)
    return so_far


def _note(played: Played, conduct: Mapping[str, Conduct], notice: Callable[[str], None]) -> None:
    for name, times in played.thinking:
        conduct[name].add_times(times)
    for game, fault in played.faults:
        if conduct[fault.bot].add_fault(fault.kind):
            notice(fault.describe(game))


def _check_same(earlier: Mapping[str, Any] | None, now: Mapping[str, Any], folder: Path) -> None:
    """Refuse to mix the games of two tournaments."""
    for key, value in now.items():
        if earlier and (old := earlier.get(key)) != value:
            raise Malformed(
                f"{folder} holds another tournament: {_difference(key, old, value)}. "
                "Give a new folder, or delete that one to start again."
            )


def _difference(key: str, old: Any, new: Any) -> str:
    def listed(names: Iterable[str]) -> str:
        return ", ".join(sorted(names))

    if key == "files" and isinstance(old, dict):
        return f"{listed(name for name in new if old.get(name) != new[name])} changed since"
    if key == "not_loaded" and isinstance(old, list):
        return f"{listed(set(old) ^ set(new))} loaded in only one of the two runs"
    if key == "bots":
        return "its bots, or their order, differ"
    return f"it has {key} {old}, not {new}"
