"""The kernel and `expert`, compiled by Numba. Importing this needs the `fast` extra."""

from collections.abc import Sequence
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit, typed, types

from sevens_engine.arena import rng
from sevens_engine.arena.compiled import jit, kernel
from sevens_engine.bots import solver
from sevens_engine.bots.expert_strategy import Deal, Expert
from sevens_engine.bots.network import best_by_network
from sevens_engine.cards import CardSet, Move

jit.register(rng.stream, rng.scramble, rng.step, rng.roll, rng.seat_bots, rng.deal_cards, kernel)

network: Any = njit(best_by_network, **jit.OPTIONS)
_play_games: Any = njit(kernel.play_games, **jit.OPTIONS)


def play_games(key: int, bots: Sequence[int], *rest: Any) -> tuple[int, list[int]]:
    """`kernel.play_games`, compiled at its first call."""
    turns, wins = _play_games(key, np.array(bots), *rest)
    return turns, wins.tolist()


def expert(players: int) -> Expert:
    """An `expert` that chooses as the plain one does, with its heavy parts compiled and ready."""
    _best_by_network(0, 0, b"", (0,))
    if players == 2:
        _search()
        len(_new_memo())
    return Expert(_best_by_network, _Solver)


def _best_by_network(
    legal: CardSet, held: CardSet, history: Sequence[int], counts: Sequence[int]
) -> Move:
    move: Move = network(legal, held, np.array(list(history), np.int64), np.array(counts))
    return move


class _Solver(solver.Solver):
    def __init__(self, dealt: Deal, cap: int = solver.MAX_POSITIONS) -> None:
        super().__init__(dealt, cap)
        self.search = _search()
        self.memo = _new_memo()
        self.effects = np.array(self.effects)  # type: ignore[assignment]


@cache
def _search() -> Any:
    # Numba follows a recursive call only if its name is bound to the compiled function.
    scope = dict(vars(solver))
    search = scope["wins"] = njit(FunctionType(solver.wins.__code__, scope), **jit.OPTIONS)
    memo = types.DictType(types.int64, types.boolean)
    search.compile(types.boolean(*[types.int64] * 6, types.int64[::1], memo, types.int64))
    return search


def _new_memo() -> Any:
    return typed.Dict.empty(types.int64, types.boolean)
