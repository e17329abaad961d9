"""What plays a batch of a plan's games: the kernel, or `Match`. Both give the same results."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

from sevens_engine.arena import rng
from sevens_engine.arena.compiled import kernel
from sevens_engine.arena.faults import Fault
from sevens_engine.arena.games import Entrant, GameRunner
from sevens_engine.arena.hosting.loading import check_bot
from sevens_engine.arena.hosting.process_bots import IsolatedBot
from sevens_engine.arena.jobs import Activity, close_bots
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.tally import Tally
from sevens_engine.bots import STRATEGIES, Strategy
from sevens_engine.bots.expert_strategy import Network
from sevens_engine.bots.network import best_by_network
from sevens_engine.cards import CARDS


@dataclass(slots=True)
class Batch:
    """The results of some games. Games and bots go by their numbers, from 0."""

    tally: Tally
    seconds: float = 0
    thinking: dict[int, list[float]] = field(default_factory=dict)
    faults: list[tuple[int, int, Fault]] = field(default_factory=list)
    """Each with its game and its bot."""
    faulted_records: dict[int, dict[str, Any]] = field(default_factory=dict)


def fits_kernel(plan: Plan) -> bool:
    """Whether the kernel supports the rules in force, and no bot needs a view or the solver."""
    supports_rules = plan.rules.changed().keys() <= kernel.RULES
    searches = plan.players == 2 and "expert" in plan.bots
    return supports_rules and not searches and all(bot in kernel.BOTS for bot in plan.bots)


def worth_compiling(plan: Plan) -> bool:
    """Whether compiling would save more time than it takes, by rough costs in plain Python."""
    hands = len(plan.games) * (2 * plan.rules.hands_to_win - 1)
    if experts := plan.bots.count("expert"):
        return hands >= (1_000 if plan.players == 2 else 3_000 / experts)
    return fits_kernel(plan) and hands >= 30_000


def make_backend(plan: Plan, activity: Activity) -> "KernelBackend | MatchBackend":
    """The backend for a plan, with its bots loaded and its code compiled."""
    if fits_kernel(plan):
        return KernelBackend(plan)
    return MatchBackend(plan, _strategies(plan), activity)


def compile_ahead(plan: Plan) -> None:
    """Compile what the plan's backend needs, without loading any user's bot."""
    if fits_kernel(plan):
        KernelBackend(plan)
    else:
        _strategies(plan)


def _strategies(plan: Plan) -> dict[str, Strategy]:
    if plan.compiled and "expert" in plan.bots:
        from sevens_engine.arena.compiled import functions

        return STRATEGIES | {"expert": functions.expert(plan.players)}
    return STRATEGIES


class KernelBackend:
    """Plays a plan's games in the kernel, compiled or not. The plan must fit the kernel."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._recorder = MatchBackend(plan, STRATEGIES, Activity())
        self._play_games: Callable[..., tuple[int, list[int]]] = kernel.play_games
        self._network: Network = best_by_network
        if plan.compiled:
            from sevens_engine.arena.compiled import functions

            self._play_games, self._network = functions.play_games, functions.network
            self.play(range(0))  # Numba compiles at the first call.

    def play(self, games: range) -> Batch:
        plan, started = self._plan, perf_counter()
        # The kernel keeps no moves, so a game to be saved is also played through `Match`.
        if saved := range(games.start, min(games.stop, plan.saved_games.stop)):
            self._recorder.play(saved)
        turns, wins = self._play_games(
            rng.key_of(plan.seed),
            [kernel.BOTS.index(bot) for bot in plan.bots],
            self._network if "expert" in plan.bots else None,
            CARDS[plan.rules.opening_card],
            plan.rules.voluntary_passes,
            plan.rules.hands_to_win,
            games.start,
            games.stop,
        )
        return Batch(Tally(len(games), turns, wins), perf_counter() - started)

    def close(self, killed: set[str]) -> set[str]:
        return killed


class MatchBackend:
    """Plays a plan's games through `Match`, which takes any bot and any house rule."""

    def __init__(self, plan: Plan, strategies: Mapping[str, Strategy], activity: Activity) -> None:
        self._plan = plan
        self._key = rng.key_of(plan.seed)
        self._runner = GameRunner(plan.players, plan.rules, plan.seed, plan.forfeit, activity)
        self._entrants: list[Entrant] = []
        for number, (name, bot) in enumerate(zip(plan.names, plan.bots, strict=True)):
            activity.begin(number)
            entrant = Entrant(
                number, name, bot, strategies, isolated=plan.isolated, move_ms=plan.move_ms
            )
            self._entrants.append(entrant)
            if isinstance(entrant.bot, IsolatedBot):
                check_bot(entrant.bot)
        activity.end()

    def play(self, games: range) -> Batch:
        """Play these games. Raises `BotFailed` at the first fault, unless the plan has forfeits."""
        plan, started = self._plan, perf_counter()
        turns, wins, order = 0, [0] * plan.players, [0] * plan.players
        batch = Batch(Tally(0, 0, []))
        with self._runner.running():
            for number in games:
                if number == games.start or not number % plan.players:
                    rng.seat_bots(self._key, number // plan.players, order)
                game = self._runner.play(number, [self._entrants[bot] for bot in order])
                turns += sum(len(hand.history) for hand in game.match.finished_hands)
                if (seat := game.winner) is not None:
                    wins[game.seated[seat].number] += 1
                if plan.save_to and number in plan.saved_games:
                    save_record(plan.save_to, number, game.record())
                if game.faults:
                    batch.faults += [(number, game.seated[f.seat].number, f) for f in game.faults]
                    batch.faulted_records[number] = game.record()
                for seat, times in game.thinking.items() if plan.isolated else ():
                    batch.thinking.setdefault(game.seated[seat].number, []).extend(times)
        batch.tally, batch.seconds = Tally(len(games), turns, wins), perf_counter() - started
        return batch

    def close(self, killed: set[str]) -> set[str]:
        return close_bots([(each.name, each.bot) for each in self._entrants], killed)


def save_record(folder: Path, game: int, record: dict[str, Any]) -> None:
    """Write a game, numbered from 0, to `game-1.json`, or if that is taken, to `game-1-2.json`."""
    content = f"{json.dumps(record)}\n".encode()
    for copy in count(1):
        path = folder / f"game-{game + 1}{f'-{copy}' if copy > 1 else ''}.json"
        try:
            with path.open("xb") as file:
                file.write(content)
            return
        except FileExistsError:
            if path.is_file() and path.read_bytes() == content:
                return
