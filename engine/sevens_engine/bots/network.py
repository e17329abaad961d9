"""The small neural network with which `expert` values each legal card.

Each arm's features are summed into an embedding. The pooled embeddings and the global features
pass through two layers to give a query vector. A card's value is the dot product of its arm's
embedding and the query. The arithmetic is fixed-point, so compiled and plain runs agree exactly.
"""

from collections.abc import Sequence
from importlib.resources import files
from struct import Struct, iter_unpack

from sevens_engine.bots.bitsets import count, zeros
from sevens_engine.bots.features import ARMS, FEATURES, GLOBAL, features
from sevens_engine.cards import Card, CardSet, Move

WIDTH = 32
ONE = 64
"""A weight is a signed byte, in units of 1/64."""
QUERY = GLOBAL + 1

# After a row for each feature come two square layers, and a bias.
TO_GLOBAL = FEATURES
TO_QUERY = TO_GLOBAL + WIDTH
BIAS = TO_QUERY + WIDTH
ROWS = BIAS + 1

WEIGHTS = list(iter_unpack(f"{WIDTH}b", (files(__package__) / "expert.weights").read_bytes()))

# Python adds two long integers far faster than two lists, so a vector is packed into one integer,
# 64 bits a unit. Offsetting each unit by its sign bit keeps it from borrowing from the next.
_UNITS = Struct(f"<{WIDTH}q")
_SIGNS = sum(1 << 64 * unit + 63 for unit in range(WIDTH))
_ROWS = [(int.from_bytes(_UNITS.pack(*row), "little") ^ _SIGNS) - _SIGNS for row in WEIGHTS]


def best_by_network(
    legal: CardSet, held: CardSet, history: Sequence[int], counts: Sequence[int]
) -> Move:
    """The legal card of the highest value. `counts` is each seat's card count, from this one."""
    if count(legal) < 2:
        return legal
    values = arm_values(features(held, history, counts))
    best = best_value = 0
    while legal:
        card = legal & -legal
        legal ^= card
        first, last = arms_of(card)
        value = values[first] + (values[last] if last > first else 0)
        if not best or value > best_value:
            best, best_value = card, value
    return best


def arms_of(card: Card) -> tuple[int, int]:
    """The first and the last arm that a card lies on. They differ only for a 7."""
    suit, rank = divmod(count(card - 1), 16)
    return 2 * suit + (rank > 6), 2 * suit + (rank >= 6)


def arm_values(inputs: list[tuple[int, int]]) -> list[int]:
    """What it is worth to play on each arm."""
    parts = vectors(QUERY + 1)
    for part, feature in inputs:
        add(parts, part, feature, 1 if part < ARMS else ONE)
    arms = [relu(parts, arm) for arm in range(ARMS)]
    for unit in range(WIDTH):
        pooled = 0
        for active in arms:
            pooled += active[unit]
        add(parts, GLOBAL, TO_GLOBAL + unit, pooled)
    add(parts, QUERY, BIAS, ONE * ONE)
    for unit, activation in enumerate(relu(parts, GLOBAL)):
        add(parts, QUERY, TO_QUERY + unit, activation)

    query, values = units(parts, QUERY), zeros(ARMS)
    for arm, active in enumerate(arms):
        value = 0
        for unit in range(WIDTH):
            value += active[unit] * query[unit]
        values[arm] = value
    return values


def vectors(number: int) -> list[int]:
    """Vectors of zeros."""
    return [0] * number


def add(parts: list[int], part: int, row: int, times: int) -> None:
    """Add a multiple of one row of the weights to one of the vectors."""
    parts[part] += times * _ROWS[row]


def units(parts: list[int], part: int) -> Sequence[int]:
    """The numbers in one of the vectors."""
    return _UNITS.unpack(((parts[part] + _SIGNS) ^ _SIGNS).to_bytes(_UNITS.size, "little"))


def relu(parts: list[int], part: int) -> Sequence[int]:
    """One of the vectors after the ReLU activation: negative numbers become zero."""
    return [unit if unit > 0 else 0 for unit in units(parts, part)]
