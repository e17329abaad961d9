"""Picks the fastest backend that can play a plan's games. All backends give the same results."""

from collections.abc import Callable
from time import perf_counter

from sevens_engine.arena import rng
from sevens_engine.arena.compiled import kernel
from sevens_engine.arena.jobs import Activity
from sevens_engine.arena.match_backend import Batch, MatchBackend
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.tally import Tally
from sevens_engine.bots import STRATEGIES, Strategy
from sevens_engine.bots.expert_strategy import Network
from sevens_engine.bots.network import best_by_network
from sevens_engine.cards import CARDS


def fits_kernel(plan: Plan) -> bool:
    """Whether the kernel knows the rules in force, and no bot needs a view or the solver."""
    knows_rules = plan.rules.changed().keys() <= kernel.RULES
    searches = plan.players == 2 and "expert" in plan.bots
    return knows_rules and not searches and all(bot in kernel.BOTS for bot in plan.bots)


def worth_compiling(plan: Plan) -> bool:
    """Whether compiling would save more time than it takes, by rough costs in plain Python."""
    hands = len(plan.games) * (2 * plan.rules.hands_to_win - 1)
    if experts := plan.bots.count("expert"):
        return hands >= (1_000 if plan.players == 2 else 3_000 / experts)
    return fits_kernel(plan) and hands >= 30_000


class KernelBackend:
    """Plays a plan's games in the kernel, compiled or not. The plan must fit the kernel."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._recorder = MatchBackend(plan, STRATEGIES, Activity())
        self._play_games: Callable[..., tuple[int, list[int], list[int]]] = kernel.play_games
        self._network: Network = best_by_network
        if plan.compiled:
            from sevens_engine.arena.compiled import functions

            self._play_games, self._network = functions.play_games, functions.network
            self.play(range(0))  # Numba compiles at the first call.

    def play(self, games: range) -> Batch:
        """Play these games, which must not split a deal unless the plan does."""
        plan, started = self._plan, perf_counter()
        # The kernel keeps no moves, so a game to be saved is also played through `Match`.
        self._recorder.play(range(games.start, min(games.stop, plan.saved_games.stop)))
        sums = self._play_games(
            rng.key_of(plan.seed),
            [kernel.BOTS.index(bot) for bot in plan.bots],
            self._network if "expert" in plan.bots else None,
            CARDS[plan.rules.opening_card],
            plan.rules.voluntary_passes,
            plan.rules.hands_to_win,
            games.start,
            games.stop,
        )
        return Batch(Tally(*sums), perf_counter() - started)

    def close(self) -> None:
        """Built-in bots have nothing to close."""


def make_backend(plan: Plan, activity: Activity) -> KernelBackend | MatchBackend:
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
