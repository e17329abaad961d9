"""Bit operations on sets of cards, shared by the bots.

An arm is half a suit, from its 7 down to the ace or up to the king.
"""

from sevens_engine.cards import ABOVE_SEVEN, BELOW_SEVEN, SEVENS, Card, CardSet

FROM_SEVEN, TO_SEVEN = SEVENS | ABOVE_SEVEN, BELOW_SEVEN | SEVENS


def count(cards: CardSet) -> int:
    """How many cards there are. The arena compiles this to one instruction."""
    return cards.bit_count()


def nth(cards: CardSet, index: int) -> Card:
    """The card at this index, in sorted order. One past the last gives none."""
    for _ in range(index):
        cards &= cards - 1
    return cards & -cards


def zeros(length: int) -> list[int]:
    """A list of zeros. The arena compiles this to an array, which is quicker to build and use."""
    return [0] * length


def beyond(cards: CardSet) -> CardSet:
    """The cards that have to wait for one of these: those farther out along its arm."""
    up, down = (cards << 1) & ABOVE_SEVEN, (cards >> 1) & BELOW_SEVEN
    # No shift is long enough to land on the same side of another suit.
    up |= (up << 1 | up << 2) & ABOVE_SEVEN
    down |= (down >> 1 | down >> 2) & BELOW_SEVEN
    return up | (up << 3) & ABOVE_SEVEN | down | (down >> 3) & BELOW_SEVEN


def before(cards: CardSet) -> CardSet:
    """The cards that one of these has to wait for: those nearer the 7, and the 7 itself."""
    high, low = (cards & ABOVE_SEVEN) >> 1, (cards & BELOW_SEVEN) << 1
    high |= (high >> 1 | high >> 2) & FROM_SEVEN
    low |= (low << 1 | low << 2) & TO_SEVEN
    return high | (high >> 3) & FROM_SEVEN | low | (low << 3) & TO_SEVEN
