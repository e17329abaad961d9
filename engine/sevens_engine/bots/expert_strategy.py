"""How `expert` chooses: by search where that proves a win, and otherwise by its network."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import TypeAlias

from sevens_engine.bots.network import best_by_network
from sevens_engine.bots.observation import Observation
from sevens_engine.bots.solver import RULES, Solver
from sevens_engine.cards import PACK, Card, CardSet, Move, from_byte

Network: TypeAlias = Callable[[CardSet, CardSet, Sequence[int], Sequence[int]], Move]
Deal: TypeAlias = tuple[CardSet, CardSet]

CACHED_HANDS = 32
CACHED_POSITIONS = 300_000


def uses_solver(observation: Observation) -> bool:
    """Whether `expert` searches here: it has a choice, one opponent and rules that allow it."""
    has_choice = observation.legal.bit_count() > 1
    return has_choice and len(observation.card_counts) == 2 and observation.changed_rules <= RULES


class Expert:
    """The `expert` strategy. It is thread-safe, and its move depends only on the observation.

    An LRU cache keeps at most `CACHED_HANDS` solvers, with `CACHED_POSITIONS` besides the latest's.
    """

    def __init__(
        self, network: Network = best_by_network, solver: Callable[[Deal], Solver] = Solver
    ) -> None:
        self._network = network
        self._new_solver = solver
        self._solvers: dict[Deal, Solver] = {}
        self._lock = Lock()

    def __call__(self, observation: Observation, roll: int) -> Move:
        if observation.legal.bit_count() < 2:
            return observation.legal
        if uses_solver(observation) and (card := self._winning_card(observation)):
            return card
        seat, counts = observation.seat, observation.card_counts
        counts = counts[seat:] + counts[:seat]
        return self._network(observation.legal, observation.held, observation.history, counts)

    def _winning_card(self, observation: Observation) -> Card | None:
        side = len(observation.history) % 2
        mine = observation.held + sum(map(from_byte, observation.history[side::2]))
        dealt = (PACK ^ mine, mine) if side else (mine, PACK ^ mine)
        # Taken out while in use, so that no two threads ever share a solver.
        with self._lock:
            solver = self._solvers.pop(dealt, None)
        if not solver or not observation.history.startswith(solver.history):
            solver = self._new_solver(dealt)
        card = solver.winning_card(observation.history)
        with self._lock:
            positions = sum(kept.positions for kept in self._solvers.values())
            while positions > CACHED_POSITIONS or len(self._solvers) >= CACHED_HANDS:
                positions -= self._solvers.pop(next(iter(self._solvers))).positions
            self._solvers[dealt] = solver
        return card
