"""How `expert` chooses: by search where that proves a win, and otherwise by its network."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import TypeAlias

from sevens_engine.bots.network import best_by_network
from sevens_engine.bots.sight import Sight
from sevens_engine.bots.solver import Solver
from sevens_engine.cards import PACK, Card, CardSet, Move, from_byte

Network: TypeAlias = Callable[[CardSet, CardSet, Sequence[int], Sequence[int]], Move]
Deal: TypeAlias = tuple[CardSet, CardSet]

KEPT_HANDS = 32
KEPT_POSITIONS = 300_000


class Expert:
    """Chooses from the sight alone. It keeps recent searches, which saves time and changes no move.

    It keeps at most `KEPT_HANDS` of them, with `KEPT_POSITIONS` in all besides the latest.
    """

    def __init__(
        self, network: Network = best_by_network, solver: Callable[[Deal], Solver] = Solver
    ) -> None:
        self._network = network
        self._new_solver = solver
        self._solvers: dict[Deal, Solver] = {}
        self._lock = Lock()

    def __call__(self, sight: Sight, roll: int) -> Move:
        if sight.legal.bit_count() < 2:
            return sight.legal
        if len(sight.card_counts) == 2 and (card := self._winning_card(sight)):
            return card
        counts = sight.card_counts[sight.seat :] + sight.card_counts[: sight.seat]
        return self._network(sight.legal, sight.held, sight.history, counts)

    def _winning_card(self, sight: Sight) -> Card | None:
        side = len(sight.history) % 2
        mine = sight.held + sum(map(from_byte, sight.history[side::2]))
        dealt = (PACK ^ mine, mine) if side else (mine, PACK ^ mine)
        # Taken out while in use, so that no two threads ever share a solver.
        with self._lock:
            solver = self._solvers.pop(dealt, None)
        if not solver or not sight.history.startswith(solver.history):
            solver = self._new_solver(dealt)
        card = solver.winning_card(sight.history)
        with self._lock:
            positions = sum(kept.positions for kept in self._solvers.values())
            while positions > KEPT_POSITIONS or len(self._solvers) >= KEPT_HANDS:
                positions -= self._solvers.pop(next(iter(self._solvers))).positions
            self._solvers[dealt] = solver
        return card
