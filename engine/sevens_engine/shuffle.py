"""The cut and the deal. Both follow from the seed alone, and never change between releases."""

import secrets
from collections.abc import Sequence
from hashlib import sha256

from sevens_engine.cards import CARDS, PACK, CardSet, listed, parse_card
from sevens_engine.checks import check_hands
from sevens_engine.errors import Illegal

MAX_SEED_LENGTH = 128


def random_seed() -> str:
    """128 bits from the operating system, as 32 hex digits."""
    return secrets.token_hex(16)


def digest(text: str) -> bytes:
    """The SHA-256 digest of the text's UTF-8."""
    return sha256(text.encode()).digest()


def cut(seed: str, players: int) -> int:
    """The seat that deals first."""
    return min(range(players), key=lambda seat: digest(f"{seed}:cut:{seat}"))


def seeded_deal(seed: str, hand_number: int, players: int, dealer: int) -> list[CardSet]:
    """Each seat's cards, dealt one at a time from the dealer's left."""
    prefix = f"{seed}:{hand_number}:"
    pack = sorted(CARDS, key=lambda card: digest(prefix + card))
    held = [0] * players
    for place, card in enumerate(pack, start=dealer + 1):
        held[place % players] |= CARDS[card]
    return held


def stacked_deal(hands: Sequence[Sequence[str]], players: int) -> list[CardSet]:
    """Each seat's cards as chosen: the whole pack once, in sizes within one of each other."""
    check_hands(hands)
    held = [0] * len(hands)
    dealt = repeated = 0
    for seat, hand in enumerate(hands):
        for card in map(parse_card, hand):
            repeated |= dealt & card
            dealt |= card
            held[seat] |= card

    sizes = [len(hand) for hand in hands]
    faults = []
    if len(hands) != players:
        faults.append(f"Give one list of cards for each of the {players} seats, not {len(hands)}.")
    if dealt != PACK:
        faults.append(f"Deal the whole pack. Missing: {listed(PACK ^ dealt)}.")
    if repeated:
        faults.append(f"Deal each card once. Repeated: {listed(repeated)}.")
    if not faults and max(sizes) - min(sizes) > 1:
        faults.append(f"Hands must be within one card of each other in size, not {sizes}.")
    if faults:
        raise Illegal("misdeal", " ".join(faults))
    return held
