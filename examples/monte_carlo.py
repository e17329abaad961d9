"""A Monte Carlo bot: it guesses the hidden hands, and plays each of its moves out in each guess.

sevens arena examples/monte_carlo.py:choose heuristic heuristic heuristic
"""

import random

from sevens_engine import GameView, Match, sample_hands

GUESSES = 100


def choose(view: GameView) -> str:
    """The move that wins the most playouts."""
    moves = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
    if len(moves) == 1:
        return moves[0]
    rng = random.Random(random.random())  # The arena seeds `random`, so a run can be repeated.
    wins = dict.fromkeys(moves, 0)
    for _ in range(GUESSES):
        guess = Match.from_view(view, sample_hands(view, rng))
        for move in moves:
            trial = guess.copy()
            trial.move(move)
            wins[move] += trial.playout("heuristic", rng) == view["you"]
    return max(moves, key=wins.__getitem__)
