"""Sums on sets of cards that the bots share.

An arm is half a suit, from its 7 down to the ace or up to the king.
"""

from sevens_engine.cards import ABOVE_SEVEN, BELOW_SEVEN, SEVENS, Card, CardSet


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
    # No stride is long enough to land on the same side of another suit.
    for stride in (1, 2, 2):
        up |= (up << stride) & ABOVE_SEVEN
        down |= (down >> stride) & BELOW_SEVEN
    return up | down


def before(cards: CardSet) -> CardSet:
    """The cards that one of these has to wait for: those nearer the 7, and the 7 itself."""
    high, low = (cards & ABOVE_SEVEN) >> 1, (cards & BELOW_SEVEN) << 1
    for stride in (1, 2, 2):
        high |= (high >> stride) & (ABOVE_SEVEN | SEVENS)
        low |= (low << stride) & (BELOW_SEVEN | SEVENS)
    return high | low
