"""`run`, the arena's entry point: it checks its arguments, plays the games and reports."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from sevens_engine.arena.backends import worth_compiling
from sevens_engine.arena.jobs import play_all
from sevens_engine.arena.loading import checked_bot, load_bot
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.report import Report
from sevens_engine.bots import BUILT_IN, Bot
from sevens_engine.errors import Malformed
from sevens_engine.match import Match
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules, check_range

GAMES = 10_000
SAVED_GAMES = 1_000
MAX_GAMES = 10**15
MAX_JOBS = 256
INSTALL_FAST = "install Sevens with its `fast` extra, or `pip install numba`"


def run(
    bots: Sequence[str | Bot],
    games: int = GAMES,
    *,
    seed: str | int | None = None,
    jobs: int = 1,
    rules: HouseRules | None = None,
    first_game: int = 1,
    save_to: str | Path | None = None,
    save_limit: int = SAVED_GAMES,
    compiled: bool | None = None,
    progress: Callable[[int], None] = lambda games: None,
    notice: Callable[[str], None] = lambda text: None,
) -> Report:
    """Seat the bots at one table, rotate them through the seats over the same deals, and report.

    A bot is a function from a view to a move, or what `load_bot` takes. The results follow from
    the seed, whatever `jobs` and `compiled` are. By default a run is compiled if Numba is there
    and the run is long enough to gain. The first `save_limit` games are saved in the folder
    `save_to`. `progress` is told of each batch of games played, and `notice` of reasons to wait.

    Raises `Malformed` for a bad argument, and `BotFailed` if a bot raises or moves illegally.
    """
    if isinstance(bots, str) or not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise Malformed(f"Give {MIN_PLAYERS} to {MAX_PLAYERS} bots, one for each seat.")
    check_range("games", games, 1, MAX_GAMES)
    check_range("first_game", first_game, 1, MAX_GAMES)
    check_range("save_limit", save_limit, 1, MAX_GAMES)
    check_range("jobs", jobs, 1, MAX_JOBS)
    if not isinstance(rules, HouseRules | None):
        raise Malformed("rules must be a HouseRules, such as HouseRules(hands_to_win=3).")
    # A match checks the seed, as it will in every game.
    match = Match.new(len(bots), rules=rules, seed=secrets.token_hex(4) if seed is None else seed)
    entries = tuple(map(_entry, bots))
    names = _names(entries)
    numbers = range(first_game - 1, first_game - 1 + games)
    folder = None if save_to is None else Path(save_to)
    saved = numbers[: save_limit if folder else 0]
    plan = Plan(entries, names, match.rules, match.seed, numbers, False, folder, saved)
    plan = replace(plan, compiled=_should_compile(plan, compiled, notice))
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    tally, seconds = play_all(plan, jobs, progress)
    return Report.of(tally, names, plan.seed, seconds)


def _entry(bot: str | Bot) -> str | Bot:
    """The bot, checked. A built-in goes by its name, which lets it be compiled."""
    if isinstance(bot, str):
        load_bot(bot)
        return bot
    built_in = (name for name, function in BUILT_IN.items() if bot is function)
    return next(built_in, None) or checked_bot(bot, _name(bot))


def _name(bot: str | Bot) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def _names(bots: Sequence[str | Bot]) -> tuple[str, ...]:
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
