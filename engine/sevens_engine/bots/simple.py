"""How `random` and `heuristic` choose, in integers alone, so that the arena can compile them.

`roll` is a random number below 2**32, and is a choice's only source of randomness.
"""

from functools import lru_cache

from sevens_engine.bots.bitsets import before, beyond, count, nth
from sevens_engine.cards import ABOVE_SEVEN, BELOW_SEVEN, CLUBS, Card, CardSet, Move


def pick(cards: CardSet, may_pass: bool, roll: int) -> Move:
    """Any of the cards, or a pass if that is allowed, with equal chances."""
    return nth(cards, roll * (count(cards) + may_pass) >> 32)


def arm_score(outer: CardSet, next_card: Card, held: CardSet, needed: CardSet) -> int:
    """The score for unblocking the `outer` cards of one arm. `needed` cards block held ones."""
    if not outer & held:
        return -5 * count(outer) - 10
    others = outer & ~held
    return 10 * count(others & needed) - 5 * count(others & ~needed) + 10 * (next_card & held != 0)


def score(card: Card, held: CardSet) -> int:
    """High for a card that leads to more of one's own, low for one that only frees others'."""
    outer, needed = beyond(card), before(held)
    up = arm_score(outer & ABOVE_SEVEN, card << 1, held, needed) if outer & ABOVE_SEVEN else 0
    down = arm_score(outer & BELOW_SEVEN, card >> 1, held, needed) if outer & BELOW_SEVEN else 0
    return up + down


cached_score = lru_cache(maxsize=8192)(score)


def best_by_heuristic(legal: CardSet, held: CardSet, roll: int) -> Move:
    """The legal card with the highest score, ties broken by the roll. A pass if there is none."""
    if not legal & legal - 1:
        return legal
    best, best_score = 0, -1000
    while legal:
        card = legal & -legal
        legal ^= card
        suit = count(card - 1) & 48  # A score depends on its own suit alone, so few are cached.
        card_score = cached_score(card >> suit, held >> suit & CLUBS)
        if card_score > best_score:
            best, best_score = card, card_score
        elif card_score == best_score:
            best |= card
    return pick(best, False, roll) if best & best - 1 else best
