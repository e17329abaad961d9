"""A small network that values each legal card from the clues. It is how `expert` plays a table.

Each arm's clues add up to a vector. The arms and the table's clues together give a need: what
matters now, such as a move in reserve or holding up the leader. A card is worth the match between
its arm and that need. It is all in integers, so compiled and plain runs agree to the last game.
"""

from collections.abc import Sequence
from importlib.resources import files
from struct import Struct, iter_unpack

from sevens_engine.bots.clues import ARMS, CLUES, TABLE, clues
from sevens_engine.bots.sets import count, zeros
from sevens_engine.cards import Card, CardSet, Move

WIDTH = 32
ONE = 64
"""A weight is a signed byte, in units of 1/64."""
NEED = TABLE + 1

# After a row for each clue come two square layers, and a bias.
TO_TABLE = CLUES
TO_NEED = TO_TABLE + WIDTH
BIAS = TO_NEED + WIDTH
ROWS = BIAS + 1

WEIGHTS = list(iter_unpack(f"{WIDTH}b", (files(__package__) / "expert.weights").read_bytes()))

# Python adds two long integers far sooner than two lists, so a vector is one integer with 64 bits
# for each unit. Offsetting each unit by its sign bit keeps it from borrowing from the next.
_UNITS = Struct(f"<{WIDTH}q")
_SIGNS = sum(1 << 64 * unit + 63 for unit in range(WIDTH))
_ROWS = [(int.from_bytes(_UNITS.pack(*row), "little") ^ _SIGNS) - _SIGNS for row in WEIGHTS]


def best_by_network(
    legal: CardSet, held: CardSet, history: Sequence[int], counts: Sequence[int]
) -> Move:
    """The legal card of the highest value. `counts` is each seat's card count, from this one."""
    if count(legal) < 2:
        return legal
    values = arm_values(clues(held, history, counts))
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


def arm_values(found: list[tuple[int, int]]) -> list[int]:
    """What it is worth to play on each arm."""
    parts = vectors(NEED + 1)
    for part, clue in found:
        add(parts, part, clue, 1 if part < ARMS else ONE)
    arms = [active_units(parts, arm) for arm in range(ARMS)]
    for unit in range(WIDTH):
        pooled = 0
        for active in arms:
            pooled += active[unit]
        add(parts, TABLE, TO_TABLE + unit, pooled)
    add(parts, NEED, BIAS, ONE * ONE)
    for unit, strength in enumerate(active_units(parts, TABLE)):
        add(parts, NEED, TO_NEED + unit, strength)

    need, values = units(parts, NEED), zeros(ARMS)
    for arm, active in enumerate(arms):
        value = 0
        for unit in range(WIDTH):
            value += active[unit] * need[unit]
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


def active_units(parts: list[int], part: int) -> Sequence[int]:
    """The same, with zero for each that is negative."""
    return [unit if unit > 0 else 0 for unit in units(parts, part)]
