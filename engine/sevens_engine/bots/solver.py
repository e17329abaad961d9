"""Perfect play for two, by exhaustive search. Each seat can deduce the other's whole hand.

Three things keep the search small, and none of them can change its answer:

- A transposition table memoises results. Positions that differ only in which arm is which share a
  key, and so do those that differ only in where a seat's spare cards lie. A card is spare if it
  blocks none of the other seat's.
- A line is cut off as soon as only one seat blocks the other, or neither does.
- Move ordering: a card already known to win is looked for first, then the likeliest are tried.
"""

from collections import Counter
from collections.abc import Hashable, MutableMapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from sevens_engine.bots.bitsets import before, beyond, count
from sevens_engine.cards import PACK, PASS, SEVENS, Card, CardSet, Move, each, from_byte
from sevens_engine.rules import playable

RULES = {
    "hands_to_win",
    "leftover_points",
    "opening_card",
    "voluntary_passes",
    "hands_to_play",
    "points_limit",
}
"""The house rules that the solver supports. It searches as though nobody will pass by choice."""

MAX_POSITIONS = 500_000
"""The most positions that the search works out in one hand, for both seats together."""

Ranked: TypeAlias = int
"""A set of cards whose bits are in search order, so that the lowest is the one to try first."""

_BEYOND = {card: beyond(card) for card in each(PACK)}
_FREED = {card: playable(card) & outer for card, outer in _BEYOND.items()}
_FROM_THE_ENDS = sorted(_BEYOND, key=lambda card: count(_BEYOND[card]))


class Position(NamedTuple):
    """A position, from the side of the seat on turn. `unblocked` includes cards already played."""

    mine: Ranked
    theirs: Ranked
    unblocked: Ranked
    key: int


def wins(
    mine: Ranked,
    theirs: Ranked,
    unblocked: Ranked,
    key: int,
    blockers: Ranked,
    safe: Ranked,
    effects: Sequence[int],
    memo: MutableMapping[int, bool],
    cap: int,
) -> bool:
    """Whether the seat on turn can force a win. The answer is invalid once `memo` reaches `cap`.

    `memo` is the transposition table. A blocker is a card that one of the other seat's must wait
    for. `safe` has the blockers that are not 7s, which an unblocked seat can keep for last.
    `effects` has two entries for each card: the cards that it unblocks, and its term of the key.
    The key's lowest bit is the seat on turn.
    """
    if not theirs & blockers:
        if mine & safe:
            return True
        if not mine & blockers:
            return count(mine) <= count(theirs)
    elif not mine & blockers and theirs & safe:
        return False
    if key in memo:
        return memo[key]
    if len(memo) >= cap:
        return False

    legal = untried = mine & unblocked
    while untried:
        if not memo.get((key - effects[2 * count((untried & -untried) - 1) + 1]) ^ 1, True):
            return True
        untried &= untried - 1
    won = not legal and not wins(
        theirs, mine, unblocked, key ^ 1, blockers, safe, effects, memo, cap
    )
    while legal and not won:
        card = legal & -legal
        legal ^= card
        entry = 2 * count(card - 1)
        next_unblocked, next_key = unblocked | effects[entry], (key - effects[entry + 1]) ^ 1
        won = not wins(
            theirs, mine ^ card, next_unblocked, next_key, blockers, safe, effects, memo, cap
        )
    memo[key] = won
    return won


class Solver:
    """Solves one hand, keeping its transposition table from turn to turn.

    It searches every turn in order, whether or not it was asked about it. So the table, and the
    turn at which it reaches the cap, depend only on the deal and the moves.
    """

    search = staticmethod(wins)

    def __init__(self, dealt: tuple[CardSet, CardSet], cap: int = MAX_POSITIONS) -> None:
        """`dealt` has the opener's cards first."""
        self.dealt = dealt
        self.cap = cap
        self.history = b""
        self.positions = 0
        self.memo: MutableMapping[int, bool] = {}
        self._answer: Card | None = None

        first, second = dealt
        blockers = first & before(second) | second & before(first)
        scores = {card: _ordering_score(card, own) for own in dealt for card in each(own)}
        self._cards = sorted(scores, key=lambda card: -scores[card])
        self._bits = {card: 1 << place for place, card in enumerate(self._cards)}
        self._blockers, self._safe = (self._ranked(blockers), self._ranked(blockers & ~SEVENS))
        terms = _key_terms(first, blockers)
        self._effects = {card: (self._ranked(_FREED[card]), terms[card]) for card in self._cards}
        self.effects: Sequence[int] = [*chain.from_iterable(self._effects.values())]
        self._position = Position(
            self._ranked(first), self._ranked(second), self._ranked(SEVENS), sum(terms.values())
        )

    def winning_card(self, history: bytes) -> Card | None:
        """A card that forces a win after these moves, which must follow on from the last given.

        None if there is no such card, if there is no choice to make, or past the cap.
        """
        for byte in history[len(self.history) :]:
            self._position = self._after(from_byte(byte))
            self._answer = self._solve()
        self.history = history
        return self._answer

    def _solve(self) -> Card | None:
        legal = self._position.mine & self._position.unblocked
        if count(legal) < 2 or self.positions >= self.cap:
            return None
        cards = (self._cards[count(bit - 1)] for bit in each(legal))
        found = next((card for card in cards if not self._wins(self._after(card))), None)
        self.positions = len(self.memo)
        return found if self.positions < self.cap else None

    def _wins(self, position: Position) -> bool:
        return self.search(*position, self._blockers, self._safe, self.effects, self.memo, self.cap)

    def _after(self, move: Move) -> Position:
        mine, theirs, unblocked, key = self._position
        if move == PASS:
            return Position(theirs, mine, unblocked, key ^ 1)
        freed, term = self._effects[move]
        return Position(theirs, mine ^ self._bits[move], unblocked | freed, (key - term) ^ 1)

    def _ranked(self, cards: CardSet) -> Ranked:
        return sum(map(self._bits.__getitem__, each(cards)))


def _ordering_score(card: Card, own: CardSet) -> int:
    """The move-ordering heuristic: higher is tried first. It affects only the search's speed."""
    outer = _BEYOND[card]
    if not outer & ~own:
        return 0
    if not outer & own:
        return -100 - count(outer)
    theirs = outer & ~own
    needed, given = theirs & before(own), theirs & ~beyond(outer & own)
    regained = outer & own & beyond(theirs)
    gain = 5 * count(needed) + 4 * count(regained)
    return gain - 5 * count(given) - 5 * count(_FREED[card] & theirs) - count(theirs ^ needed)


def _key_terms(first: CardSet, blockers: CardSet) -> dict[Card, int]:
    """Each card's term of the key, which is the sum of the terms of the cards still held.

    Cards that are alike share a digit of the key, wide enough to count them all. So two positions
    have one key exactly when they hold as many of each kind, and no key reaches 2**53.
    """
    # A shape says who holds a card and each one beyond it. A spare card's kind is just its holder.
    shapes: dict[Card, tuple[Hashable, ...]] = {}
    for card in _FROM_THE_ENDS:
        shapes[card] = (card & first != 0, *(shapes[freed] for freed in each(_FREED[card])))
    kinds = {card: shape if card & blockers else shape[:1] for card, shape in shapes.items()}
    digits, digit = {}, 2
    for kind, number in Counter(kinds.values()).items():
        digits[kind] = digit
        digit *= number + 1
    return {card: digits[kind] for card, kind in kinds.items()}
