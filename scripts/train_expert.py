"""Train the network of `expert`, and write its weights. Needs the `fast` extra.

The network plays seat 0 against `heuristic` and `random`. At each of its choices every legal card
is rolled out to the end on the true deal, and the network, which saw only the features, is moved
toward the cards that won. Comparing cards on one deal cancels most of the luck.

The deals come from this script's own generator, so no arena seed was used for tuning.
"""

import os
import time
from pathlib import Path
from typing import Any, TypeAlias

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import click
import numpy as np
from numba import njit

from sevens_engine.arena.compiled import jit  # noqa: F401 (lets Numba compile the engine)
from sevens_engine.bots import network
from sevens_engine.bots.bitsets import count
from sevens_engine.bots.features import ARMS, GLOBAL, PLAYER_COUNT, SHAPE, features
from sevens_engine.bots.network import BIAS, ONE, ROWS, TO_GLOBAL, TO_QUERY, WIDTH, arms_of
from sevens_engine.bots.simple import best_by_heuristic, pick, score
from sevens_engine.cards import CARDS, Card, CardSet
from sevens_engine.rules import legal_cards

Array: TypeAlias = np.ndarray[Any, Any]
Features: TypeAlias = list[tuple[int, int]]

GAMES_PER_STEP = 1000
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.01
WIN = 10.0
"""What a win is worth, on the scale of the network's values."""
TEMPERATURES = (1.0, 0.15)
"""First and last. As it falls, cards that are clearly worse than the best count for less."""
TABLE_SIZES = (2, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 6, 6)
ALL_RANDOM, SOME_RANDOM = 0.2, 0.05
"""The shares of games in which the other seats are not all `heuristic`."""

DECK = np.array(list(CARDS.values()))
OPENING_CARD = CARDS["7D"]
QUERY, POOL = GLOBAL + 1, GLOBAL + 2
ZERO = np.float32(0)


@njit
def roll(state: Array) -> int:
    """The next 32 random bits from a linear congruential generator (LCG)."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return int(state[0] >> 32 & 0xFFFF_FFFF)


@njit(fastmath=True)
def forward(weights: Array, inputs: Features, units: Array, values: Array) -> None:
    """`network.arm_values` in floating point, keeping every layer's units."""
    width = weights.shape[1]
    units[:] = 0
    for part, feature in inputs:
        for k in range(width):
            units[part, k] += weights[feature, k]
    for arm in range(ARMS):
        for k in range(width):
            units[arm, k] = max(units[arm, k], ZERO)
            units[POOL, k] += units[arm, k]
    for j in range(width):
        pooled = units[POOL, j]
        for k in range(width):
            units[GLOBAL, k] += pooled * weights[TO_GLOBAL + j, k]
    for j in range(width):
        units[QUERY, j] = weights[BIAS, j]
    for j in range(width):
        active = units[GLOBAL, j] = max(units[GLOBAL, j], ZERO)
        for k in range(width):
            units[QUERY, k] += active * weights[TO_QUERY + j, k]
    for arm in range(ARMS):
        value = ZERO
        for k in range(width):
            value += units[arm, k] * units[QUERY, k]
        values[arm] = value


@njit(fastmath=True)
def backward(
    weights: Array,
    inputs: Features,
    units: Array,
    value_grads: Array,
    unit_grads: Array,
    gradient: Array,
) -> None:
    """Backpropagate the gradient of each arm's value, and add the result to `gradient`."""
    width = weights.shape[1]
    unit_grads[:] = 0
    for arm in range(ARMS):
        value_grad = value_grads[arm]
        for k in range(width):
            unit_grads[QUERY, k] += value_grad * units[arm, k]
    for k in range(width):
        gradient[BIAS, k] += unit_grads[QUERY, k]
    for first_row, source, target in ((TO_QUERY, GLOBAL, QUERY), (TO_GLOBAL, POOL, GLOBAL)):
        for j in range(width):
            active, unit_grad = units[source, j], ZERO
            if active > 0:
                for k in range(width):
                    gradient[first_row + j, k] += active * unit_grads[target, k]
                for k in range(width):
                    unit_grad += weights[first_row + j, k] * unit_grads[target, k]
            unit_grads[source, j] = unit_grad
    for arm in range(ARMS):
        value_grad = value_grads[arm]
        for k in range(width):
            unit_grads[arm, k] = (unit_grads[POOL, k] + value_grad * units[QUERY, k]) * (
                units[arm, k] > 0
            )
    for part, feature in inputs:
        for k in range(width):
            gradient[feature, k] += unit_grads[part, k]


@njit
def deal(players: int, state: Array) -> Array:
    deck, dealt = DECK.copy(), np.zeros(players, np.int64)
    first = roll(state) * players >> 32
    for left in range(52, 0, -1):
        drawn = roll(state) * left >> 32
        dealt[(first + left) % players] |= deck[drawn]
        deck[drawn] = deck[left - 1]
    return dealt


@njit
def rank_cards(dealt: Array, state: Array) -> Array:
    """For each bit of a set, its card's place in its holder's order of preference, then the bit.

    A card's score depends only on cards beyond it, so it holds for the whole hand.
    """
    ranks = np.zeros(64, np.int64)
    for held in dealt:
        for card in DECK:
            if card & held:
                place = (score(card, held) + 200) << 32 | roll(state)
                ranks[count(card - 1)] = place << 6 | count(card - 1)
    return ranks


@njit
def wins(dealt: Array, layout: CardSet, ranks: Array, random_seats: int, state: Array) -> bool:
    """Whether seat 0, which has just moved, goes out first if it plays on as `heuristic`."""
    seat = 0
    while dealt[seat] & ~layout:
        seat = seat + 1 if seat + 1 < len(dealt) else 0
        legal = legal_cards(dealt[seat], layout, OPENING_CARD)
        if random_seats >> seat & 1:
            layout |= pick(legal, False, roll(state))
        elif legal:
            best = 0
            while legal:
                best = max(best, ranks[count((legal & -legal) - 1)])
                legal &= legal - 1
            layout |= 1 << (best & 63)
    return seat == 0


@njit
def value_of(card: Card, values: Array) -> float:
    first, last = arms_of(card)
    return float(values[first] + (values[last] if last > first else 0))


@njit
def play(weights: Array, gradient: Array, temperature: float, state: Array) -> int:
    """Play a step's games, adding to the gradient. Returns how many seat 0 won."""
    units = np.zeros((POOL + 1, WIDTH), np.float32)
    unit_grads = np.zeros_like(units)
    values, value_grads = np.zeros(ARMS, np.float32), np.zeros(ARMS, np.float32)
    history = np.zeros(52 * 6, np.int64)
    won = 0
    for _ in range(GAMES_PER_STEP):
        players = TABLE_SIZES[roll(state) * len(TABLE_SIZES) >> 32]
        kind, some = roll(state) / 2**32, roll(state) >> 26
        # A bit for each seat that plays as `random`.
        random_seats = ~1 & (63 if kind < ALL_RANDOM else some * (kind < ALL_RANDOM + SOME_RANDOM))
        dealt = deal(players, state)
        ranks = rank_cards(dealt, state)
        counts = np.array([count(held) for held in dealt])
        seat, layout, turn = np.argmax(dealt & OPENING_CARD), 0, 0
        while True:
            legal = legal_cards(dealt[seat], layout, OPENING_CARD)
            if random_seats >> seat & 1 or count(legal) < 2:
                move = pick(legal, False, roll(state))
            elif seat:
                move = best_by_heuristic(legal, dealt[seat] & ~layout, roll(state))
            else:
                inputs = features(dealt[0] & ~layout, history[:turn], counts)
                forward(weights, inputs, units, values)
                options = []
                while legal:
                    card = legal & -legal
                    legal ^= card
                    outcome = WIN * wins(dealt, layout | card, ranks, random_seats, state)
                    options.append((value_of(card, values), outcome, card))
                move = set_value_grads(options, temperature, value_grads)
                backward(weights, inputs, units, value_grads, unit_grads, gradient)
            layout |= move
            history[turn] = count(move - 1) + 1 if move else 0
            counts[seat] -= move != 0
            if not counts[seat]:
                won += seat == 0
                break
            seat, turn = (seat + 1) % players, turn + 1
    return won


@njit
def set_value_grads(
    options: list[tuple[float, float, Card]], temperature: float, value_grads: Array
) -> Card:
    """Set each arm's gradient from each card's value and outcome. Returns the best-valued card.

    Only differences between cards matter, so the error that they share is taken out.
    """
    best_value, _, best = max(options)
    total = shared = 0.0
    for value, outcome, _ in options:
        share = np.exp((value - best_value) / temperature)
        total += share
        shared += share * (outcome - value)
    value_grads[:] = 0
    for value, outcome, card in options:
        share = np.exp((value - best_value) / temperature) / total
        first, last = arms_of(card)
        value_grads[first] = value_grads[last] = share * (outcome - value - shared / total)
    return best


@click.command(help=__doc__)
@click.option("--steps", type=click.IntRange(min=1), default=30_000, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**32), default=1, show_default=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default=Path(network.__file__).with_name("expert.weights"),
    help="Where to write the weights, if not over the engine's own.",
)
def train(steps: int, seed: int, out: Path) -> None:
    weights = np.random.default_rng(seed).normal(0, 0.05, (ROWS, WIDTH)).astype(np.float32)
    # Every arm has one of these features, so its units start active.
    weights[PLAYER_COUNT:SHAPE] += 0.1
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    state, won = np.array([seed]), 0
    hot, cold = TEMPERATURES
    for step in range(1, steps + 1):
        done = step / steps
        gradient = np.zeros_like(weights)
        won += play(weights, gradient, hot * (cold / hot) ** done, state)
        # AdamW. The tiny terms keep the rows of unused features clear of slow subnormal numbers.
        mean += 0.1 * (gradient - mean) + 1e-20
        square += 0.005 * (gradient**2 - square) + 1e-12
        rate = LEARNING_RATE * min(1, step / 200) * (1 - done)
        weights += rate * (mean / (np.sqrt(square) + 1e-3) - WEIGHT_DECAY * weights)
        np.clip(weights, -127 / ONE, 127 / ONE, out=weights)
        if step % 1000 == 0:
            share = won / (1000 * GAMES_PER_STEP)
            click.echo(f"step {step}: won {share:.2%}, {time.process_time():.0f} s of CPU")
            won = 0
    out.write_bytes(np.rint(weights * ONE).astype(np.int8).tobytes())


if __name__ == "__main__":
    train()
