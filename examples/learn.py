"""An agent that learns by self-play, with REINFORCE and NumPy alone. It needs the `rl` extra.

python examples/learn.py [EPISODES [GAMES]]    train, then meet three `random` bots in the arena
"""

from argparse import ArgumentParser
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sevens_engine import GameView, arena
from sevens_engine.env import ACTIONS, Observation, env, observation_of

Array = NDArray[Any]

LEARNING_RATE = 0.02


def policy(weights: Array, seen: Observation) -> tuple[Array, Array, Array]:
    """The legal cards, their features, and the chance of playing each.

    Each rank has a weight for each card that the agent may hold in the same suit.
    """
    cards = np.flatnonzero(seen["action_mask"])
    features = seen["observation"][:52].reshape(4, 13)[cards // 13]
    scores = (weights[cards % 13] * features).sum(axis=1)
    odds = np.exp(scores - scores.max())
    return cards, features, odds / odds.sum()


def train(episodes: int, seed: int = 1) -> Array:
    """Play every seat, and make the winner's choices more likely, and the losers' less."""
    game, rng, weights = env(players=4), np.random.default_rng(seed), np.zeros((13, 13))
    for episode in range(episodes):
        game.reset(seed=None if episode else seed)
        gradients = {agent: np.zeros_like(weights) for agent in game.agents}
        for agent in game.agent_iter():
            seen, reward, over, _, _ = game.last()
            assert seen
            if over:
                weights += LEARNING_RATE * reward * gradients[agent]
                game.step(None)
            elif seen["action_mask"].sum() == 1:
                game.step(seen["action_mask"].argmax())
            else:
                cards, features, chances = policy(weights, seen)
                chosen = cards == rng.choice(cards, p=chances)
                np.add.at(gradients[agent], cards % 13, (chosen - chances)[:, None] * features)
                game.step(cards[chosen][0])
    return weights


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("episodes", type=int, nargs="?", default=5000)
    parser.add_argument("games", type=int, nargs="?", default=2000)
    options = parser.parse_args()
    learned = train(options.episodes)

    def learner(view: GameView) -> str:
        if not view["legal_moves"]["cards"]:
            return "pass"
        cards, _, chances = policy(learned, observation_of(view))
        return ACTIONS[int(cards[chances.argmax()])]

    result = arena.run([learner, "random", "random", "random"], options.games, seed=1).results[0]
    print(f"Won {result.win_rate:.1%} ({result.low:.1%} to {result.high:.1%}). Even is 25%.")
