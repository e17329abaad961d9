"""How `random` and `heuristic` choose, in integers alone, so that the arena can compile them.

`roll` is a random number below 2**32, and is all the chance that a choice has.
"""

from sevens_engine.cards import ABOVE_SEVEN, BELOW_SEVEN, PACK, Card, CardSet, Move


def count(cards: CardSet) -> int:
    """How many cards there are."""
    total = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


def pick(cards: CardSet, may_pass: bool, roll: int) -> Move:
    """Any of the cards, or a pass if that is allowed, with equal chances."""
    for _ in range(roll * (count(cards) + may_pass) >> 32):
        cards &= cards - 1
    return cards & -cards


def outlook(card: Card, held: CardSet, upward: bool) -> int:
    """What opening the suit one way from this card is worth to a seat that holds `held`."""
    card = (card << 1 if upward else card >> 1) & PACK
    if not card:
        return 0
    holds_next = card & held != 0
    holds_any = False
    between = beyond = 0
    while card:
        if card & held:
            holds_any = True
            between += beyond
            beyond = 0
        else:
            beyond += 1
        card = (card << 1 if upward else card >> 1) & PACK
    if not holds_any:
        return -5 * beyond - 10
    return 10 * between - 5 * beyond + 10 * holds_next


def score(card: Card, held: CardSet) -> int:
    """High for a card that leads to more of one's own, low for one that only frees others'."""
    up = 0 if card & BELOW_SEVEN else outlook(card, held, True)
    down = 0 if card & ABOVE_SEVEN else outlook(card, held, False)
    return up + down


def best_by_heuristic(legal: CardSet, held: CardSet, roll: int) -> Move:
    """The legal card with the highest score, ties broken by the roll. A pass if there is none."""
    best, best_score = 0, -1000
    while legal:
        card = legal & -legal
        legal ^= card
        card_score = score(card, held)
        if card_score > best_score:
            best, best_score = card, card_score
        elif card_score == best_score:
            best |= card
    return pick(best, False, roll)
