"""Picks the quickest way to play a plan's games. Every way gives the same results."""

from collections.abc import Callable

from sevens_engine.arena import draw, kernel
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.table import MatchTable
from sevens_engine.arena.tally import Tally
from sevens_engine.bots import STRATEGIES
from sevens_engine.bots.network import best_by_network
from sevens_engine.bots.strong import Network
from sevens_engine.cards import CARDS


def fits_kernel(plan: Plan) -> bool:
    """Whether the bots need neither a view nor the two-player search."""
    searches = plan.players == 2 and "expert" in plan.bots
    return not searches and all(bot in kernel.BOTS for bot in plan.bots)


def worth_compiling(plan: Plan) -> bool:
    """Whether compiling would save more time than it takes, by rough costs in plain Python."""
    hands = len(plan.games) * (2 * plan.rules.hands_to_win - 1)
    if experts := plan.bots.count("expert"):
        return hands >= (1_000 if plan.players == 2 else 3_000 / experts)
    return fits_kernel(plan) and hands >= 30_000


class Runner:
    """Plays any stretch of a plan's games. Making one does all the loading and compiling."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._play_games: Callable[..., tuple[int, list[int], list[int]]] = kernel.play_games
        self._network: Network = best_by_network
        strategies = dict(STRATEGIES)
        if plan.compiled:
            from sevens_engine.arena import compiled

            self._play_games, self._network = compiled.play_games, compiled.network
            if "expert" in plan.bots and not fits_kernel(plan):
                strategies["expert"] = compiled.expert(plan.players)
        self._table = MatchTable(plan, strategies)
        if fits_kernel(plan):
            self._in_kernel(range(0))

    def play(self, games: range) -> Tally:
        """Play these games, which must not split a deal unless the plan does."""
        plan = self._plan
        if not fits_kernel(plan):
            return self._table.play(games)
        # The kernel keeps no moves, so a game to be saved is played again.
        self._table.play(range(games.start, min(games.stop, plan.saved_games.stop)))
        return self._in_kernel(games)

    def _in_kernel(self, games: range) -> Tally:
        plan = self._plan
        sums = self._play_games(
            draw.key_of(plan.seed),
            [kernel.BOTS.index(bot) for bot in plan.bots],
            self._network if "expert" in plan.bots else None,
            CARDS[plan.rules.opening_card],
            plan.rules.voluntary_passes,
            plan.rules.hands_to_win,
            games.start,
            games.stop,
        )
        return Tally(*sums)
