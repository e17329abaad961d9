"""How `random` and `heuristic` choose, in integers alone, so that the arena can compile them.

`roll` is a random number below 2**32, and is all the chance that a choice has.
"""

from sevens_engine.bots.sets import before, beyond, count, nth
from sevens_engine.cards import ABOVE_SEVEN, BELOW_SEVEN, Card, CardSet, Move


def pick(cards: CardSet, may_pass: bool, roll: int) -> Move:
    """Any of the cards, or a pass if that is allowed, with equal chances."""
    return nth(cards, roll * (count(cards) + may_pass) >> 32)


def outlook(way: CardSet, next_card: Card, held: CardSet, needed: CardSet) -> int:
    """What opening the way along one arm is worth. `needed` is what the held cards wait for."""
    if not way & held:
        return -5 * count(way) - 10
    others = way & ~held
    return 10 * count(others & needed) - 5 * count(others & ~needed) + 10 * (next_card & held != 0)


def score(card: Card, held: CardSet, needed: CardSet) -> int:
    """High for a card that leads to more of one's own, low for one that only frees others'."""
    ways = beyond(card)
    up = outlook(ways & ABOVE_SEVEN, card << 1, held, needed) if ways & ABOVE_SEVEN else 0
    down = outlook(ways & BELOW_SEVEN, card >> 1, held, needed) if ways & BELOW_SEVEN else 0
    return up + down


def best_by_heuristic(legal: CardSet, held: CardSet, roll: int) -> Move:
    """The legal card with the highest score, ties broken by the roll. A pass if there is none."""
    if count(legal) < 2:
        return legal
    needed = before(held)
    best, best_score = 0, -1000
    while legal:
        card = legal & -legal
        legal ^= card
        card_score = score(card, held, needed)
        if card_score > best_score:
            best, best_score = card, card_score
        elif card_score == best_score:
            best |= card
    return pick(best, False, roll)
