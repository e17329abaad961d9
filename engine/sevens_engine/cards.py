"""Cards and their names.

A set of cards is an integer: bit `16 * suit + rank`, with the ace at rank 0. The three spare
bits of each suit keep a shift from wrapping into the next. A card is a set of one.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from sevens_engine.errors import Malformed

CardSet: TypeAlias = int
Card: TypeAlias = int
Move: TypeAlias = int
"""A card, or `PASS`."""

PASS: Move = 0

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "CDHS"
BLANKS = " \t\r\n\u00a0"
"""What may surround a card in input."""

CLUBS: CardSet = 0x1FFF
DIAMONDS: CardSet = CLUBS << 16
HEARTS: CardSet = CLUBS << 32
SPADES: CardSet = CLUBS << 48
PACK: CardSet = CLUBS | DIAMONDS | HEARTS | SPADES

ACES: CardSet = 0x0001_0001_0001_0001
SEVENS: CardSet = ACES << 6
BELOW_SEVEN: CardSet = SEVENS - ACES
ABOVE_SEVEN: CardSet = PACK ^ SEVENS ^ BELOW_SEVEN

CARDS: dict[str, Card] = {
    rank + suit: 1 << 16 * s + r for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS)
}
"""Every card by its name, in the order of sorted lists."""

MOVES = frozenset({PASS, *CARDS.values()})

_NAMES = {PASS: "pass"} | {card: name for name, card in CARDS.items()}
_NAMES_BY_BYTE = [_NAMES.get(1 << byte >> 1, "") for byte in range(64)]
_SPELLINGS = {
    rank_spelling + suit_spelling: CARDS[rank + suit]
    for rank in RANKS
    for rank_spelling in (("10", "T", "t") if rank == "10" else (rank, rank.lower()))
    for suit, signs in zip(SUITS, ("♣♧", "♦♢", "♥♡", "♠♤"), strict=True)
    # Phones follow a suit sign with the emoji selector.
    for suit_spelling in (suit, suit.lower(), *signs, *(sign + "\ufe0f" for sign in signs))
}


def parse_card(text: str) -> Card:
    """Read a card as people type it: `10H`, `10h`, `TH` and ` 10♥ ` are one card."""
    card = _SPELLINGS.get(text.strip(BLANKS)) if isinstance(text, str) else None
    if card is None:
        raise Malformed(f"{text!r:.24} is not a card. Write its rank, then its suit: 7D, 10H, KS.")
    return card


def parse_move(text: str) -> Move:
    """Read a card, or the word `pass` in any case."""
    if type(text) is str and text in CARDS:  # The short form, as views and bots give it.
        return CARDS[text]
    if isinstance(text, str) and text.strip(BLANKS).lower() == "pass":
        return PASS
    return parse_card(text)


def parse_cards(texts: Iterable[str]) -> CardSet:
    """The set of the cards named."""
    return sum({parse_card(text) for text in texts})


def each(cards: CardSet) -> Iterator[Card]:
    """The cards of a set, by suit and then from ace to king."""
    while cards:
        card = cards & -cards
        yield card
        cards ^= card


def name(move: Move) -> str:
    """A card's short form, or `pass`."""
    return _NAMES[move]


# A suit is two bytes of a set. These spell every value of each byte.
_LOW_C, _HIGH_C, _LOW_D, _HIGH_D, _LOW_H, _HIGH_H, _LOW_S, _HIGH_S = (
    [tuple(map(name, each(byte << shift & PACK))) for byte in range(256)]
    for shift in range(0, 64, 8)
)


def names_by_suit(cards: CardSet) -> tuple[list[str], list[str], list[str], list[str]]:
    """The names of a set's clubs, diamonds, hearts and spades, each from ace to king."""
    byte = cards.to_bytes(8, "little")
    return (
        [*_LOW_C[byte[0]], *_HIGH_C[byte[1]]],
        [*_LOW_D[byte[2]], *_HIGH_D[byte[3]]],
        [*_LOW_H[byte[4]], *_HIGH_H[byte[5]]],
        [*_LOW_S[byte[6]], *_HIGH_S[byte[7]]],
    )


def names(cards: CardSet) -> list[str]:
    """The names of a set's cards, sorted."""
    byte = cards.to_bytes(8, "little")
    return [
        *_LOW_C[byte[0]], *_HIGH_C[byte[1]], *_LOW_D[byte[2]], *_HIGH_D[byte[3]],
        *_LOW_H[byte[4]], *_HIGH_H[byte[5]], *_LOW_S[byte[6]], *_HIGH_S[byte[7]],
    ]  # fmt: skip


def listed(cards: CardSet) -> str:
    """A set's cards, for a message."""
    return ", ".join(names(cards))


def to_byte(move: Move) -> int:
    """A move in one byte, as a hand's history keeps it."""
    return move.bit_length()


def from_byte(byte: int) -> Move:
    """The move that `to_byte` packed."""
    return 1 << byte >> 1


def move_names(history: bytes) -> list[str]:
    """The names of the moves in a hand's history."""
    return [*map(_NAMES_BY_BYTE.__getitem__, history)]


def pips(cards: CardSet) -> int:
    """The sum of the ranks, from 1 for an ace to 13 for a king."""
    return sum(card.bit_length() % 16 for card in each(cards))
