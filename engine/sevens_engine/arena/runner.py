"""`run`, the arena's entry point: it checks its arguments, plays the games and reports."""

import inspect
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from sevens_engine.arena.backends import worth_compiling
from sevens_engine.arena.batches import play_all
from sevens_engine.arena.errors import BadBot
from sevens_engine.arena.hosting.loading import checked_bot
from sevens_engine.arena.jobs import MAX_JOBS
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.report import Report
from sevens_engine.bots import BUILT_IN
from sevens_engine.bots.own import OwnBot
from sevens_engine.checks import check_range
from sevens_engine.errors import Malformed
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules
from sevens_engine.search.match import Match

GAMES = 10_000
SAVED_GAMES = 1_000
MAX_GAMES = 10**15
MAX_MOVE_MS = 3_600_000
ON_FAULT = ("stop", "forfeit")
INSTALL_FAST = "install Sevens with its `fast` extra, or `pip install numba`"


def run(
    bots: Sequence[str | OwnBot],
    games: int = GAMES,
    *,
    seed: str | int | None = None,
    jobs: int = 1,
    rules: HouseRules | None = None,
    first_game: int = 1,
    save_to: str | Path | None = None,
    save_limit: int = SAVED_GAMES,
    compiled: bool | None = None,
    move_ms: int | None = None,
    on_fault: str = "stop",
    save_faults_to: str | Path | None = None,
    in_process: bool = True,
    progress: Callable[[int], None] = lambda games: None,
    notice: Callable[[str], None] = lambda text: None,
) -> Report:
    """Seat the bots at one table, rotate them through the seats, and report on their games.

    A bot is a function or a class, or what `load_bot` takes. The results follow from
    the seed, whatever `jobs` and `compiled` are. By default a run is compiled if Numba is there
    and the run is long enough to gain. The first `save_limit` games are saved in the folder
    `save_to`. `progress` is told of each batch of games played, and `notice` of reasons to wait
    and of each bot's first faults.

    `move_ms` limits the time for a move. With `on_fault="forfeit"`, `random` plays out the seat of
    a bot at fault, and up to `save_limit` such games are saved in `save_faults_to`, or else in
    `save_to`. With either, each bot has a process of its own. With `in_process=False`, no user's
    bot is loaded or called in this process, even with one job.

    Raises `Malformed` for a bad argument, `BotFailed` at a fault that stops the run, `JobLost` if
    a bot ends a job's process, and `Interrupted` at Ctrl-C.
    """
    if isinstance(bots, str) or not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise Malformed(f"Give {MIN_PLAYERS} to {MAX_PLAYERS} bots, one for each seat.")
    check_range("games", games, 1, MAX_GAMES)
    check_range("first_game", first_game, 1, MAX_GAMES)
    check_range("save_limit", save_limit, 1, MAX_GAMES)
    check_range("jobs", jobs, 1, MAX_JOBS)
    if on_fault not in ON_FAULT:
        raise Malformed(f"on_fault must be {' or '.join(ON_FAULT)}.")
    rules, seed = checked_settings(len(bots), rules, seed, move_ms)
    isolated = move_ms is not None or on_fault == "forfeit"
    entries = tuple(map(_entry, bots))
    names = _names(entries)
    if isolated:
        entries = tuple(map(_spec, entries))
    all_built_in = all(isinstance(bot, str) and bot in BUILT_IN for bot in entries)
    numbers = range(first_game - 1, first_game - 1 + games)
    # Absolute, since a bot may change the current folder.
    folder = None if save_to is None else Path(save_to).absolute()
    plan = Plan(
        entries,
        names,
        rules,
        seed,
        numbers,
        compiled=False,
        save_to=folder,
        saved_games=numbers[: save_limit if folder else 0],
        save_limit=save_limit,
        save_faults_to=folder if save_faults_to is None else Path(save_faults_to).absolute(),
        move_ms=move_ms,
        forfeit=on_fault == "forfeit" and not all_built_in,
        isolated=isolated,
    )
    plan = replace(plan, compiled=_should_compile(plan, compiled, notice))
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    return play_all(plan, jobs, in_process or all_built_in, progress, notice)


def checked_settings(
    players: int, rules: HouseRules | None, seed: str | int | None, move_ms: int | None
) -> tuple[HouseRules, str]:
    """A run's rules and seed, with their defaults. Raises `Malformed` for any bad argument."""
    if move_ms is not None:
        check_range("move_ms", move_ms, 1, MAX_MOVE_MS)
    if not isinstance(rules, HouseRules | None):
        raise Malformed("rules must be a HouseRules, such as HouseRules(hands_to_win=3).")
    # A match checks the seed, as it will in every game.
    match = Match.new(players, rules=rules, seed=secrets.token_hex(4) if seed is None else seed)
    return match.rules, match.seed


def _entry(bot: str | OwnBot) -> str | OwnBot:
    """The bot, checked. A built-in goes by its name, which lets it be compiled."""
    if isinstance(bot, str):
        return bot
    built_in = (name for name, function in BUILT_IN.items() if bot is function)
    return next(built_in, None) or checked_bot(bot, _name(bot))


def _spec(bot: str | OwnBot) -> str:
    """A name by which another interpreter can load the bot."""
    if isinstance(bot, str):
        return bot
    module = inspect.getmodule(bot)
    file = getattr(module, "__file__", None)
    if not file or getattr(module, _name(bot), None) is not bot:
        raise BadBot(
            f"{_name(bot)} cannot be loaded in a process of its own. "
            "Define it at the top level of a file, or give its name as text."
        )
    return f"{file}:{_name(bot)}"


def _name(bot: str | OwnBot) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def _names(bots: Sequence[str | OwnBot]) -> tuple[str, ...]:
    """A name for each bot. Copies share one; different bots of one name, as lambdas, do not."""
    names: list[str] = []
    for place, bot in enumerate(bots):
        if (first := bots.index(bot)) < place:
            names.append(names[first])
        else:
            names.append(_name(bot) + (f" ({place + 1})" if _name(bot) in names else ""))
    return tuple(names)


def _should_compile(plan: Plan, asked: bool | None, notice: Callable[[str], None]) -> bool:
    if not (worth_compiling(plan) if asked is None else asked):
        return False
    try:
        import_module("numba")
    except ImportError as error:
        if asked:
            raise Malformed(f"Compiling needs Numba ({error}): {INSTALL_FAST}.") from None
        notice(f"Playing in plain Python. For the same results much sooner, {INSTALL_FAST}.")
        return False
    notice("Compiling, which takes a few seconds.")
    return True
