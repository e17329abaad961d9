"""The arena's random numbers. Seatings, deals and rolls depend only on the seed and game number.

The generator is a linear congruential one (LCG). It is far cheaper than the service's shuffle, and
gives other deals. The numbers have 62 bits and every product is masked before it is added to, so
compiled code, whose integers wrap, agrees with Python.
"""

from sevens_engine.cards import ACES, CardSet, each
from sevens_engine.shuffle import digest

MASK = (1 << 62) - 1
SEATING, CARDS, ROLLS = range(3)
_CARDS_BY_RANK = tuple(tuple(each(ACES << rank)) for rank in range(13))


def key_of(seed: str) -> int:
    """Hash a seed to the integer from which all its streams start."""
    return int.from_bytes(digest(f"{seed}:arena")) & MASK


def stream(key: int, purpose: int, number: int, hand_number: int) -> int:
    """The first state of the stream for one purpose, in one hand of one game."""
    return scramble(scramble(key ^ number) ^ (hand_number << 2 | purpose))


def scramble(bits: int) -> int:
    """SplitMix's finaliser: numbers that are close give numbers that are unrelated."""
    bits = (bits ^ bits >> 30) * 0x3F58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x14D049BB133111EB & MASK
    return bits ^ bits >> 31


def step(state: int) -> int:
    """The LCG's next state, with Knuth's constants."""
    return (state * 0x1851F42D4C957F2D & MASK) + 0x14057B7EF767814F & MASK


def roll(state: int) -> int:
    """A random number below 2**32: the state's top bits, since an LCG's low bits are weak."""
    return state >> 30


def seat_bots(key: int, round_number: int, order: list[int]) -> None:
    """Fill `order` with the bots' numbers, shuffled, so that none always follows another."""
    state = stream(key, SEATING, round_number, 0)
    for bot in range(len(order)):
        state = step(state)
        place = roll(state) * (bot + 1) >> 32
        order[bot] = order[place]
        order[place] = bot


def deal_cards(
    key: int, game: int, hand_number: int, held: list[CardSet], places: list[int]
) -> None:
    """Fill `held` with each seat's cards. The last seat deals first. `places` is scratch space.

    Each card takes one of the places that are left in the seats' hands.
    """
    players = len(held)
    for seat in range(players):
        held[seat] = 0
        for place in range((seat - hand_number + 1) % players, 52, players):
            places[place] = seat
    state, left = stream(key, CARDS, game, hand_number), 52
    for cards in _CARDS_BY_RANK:
        state = step(state)
        bits = state >> 14  # These 48 bits are enough for four draws.
        for card in cards:
            bits = (bits & 0xFFFF_FFFF_FFFF) * left
            left -= 1
            place = bits >> 48
            held[places[place]] |= card
            places[place] = places[left]
