"""Perfect play for two, where nothing is hidden: the other seat holds every card not in sight.

Three things keep the search small, and none of them can change its answer:

- Positions that differ only in which arm is which share a key, and so do those that differ only
  in where a seat's spare cards lie. A card is spare if it holds up none of the other seat's.
- A line ends as soon as only one seat holds up the other, or neither does.
- A card already known to win is looked for first, and then the likeliest are tried first.
"""

from collections import Counter
from collections.abc import Hashable, MutableMapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from sevens_engine.bots.sets import before, beyond, count
from sevens_engine.cards import PACK, PASS, SEVENS, Card, CardSet, Move, each, from_byte
from sevens_engine.rules import playable

MAX_POSITIONS = 500_000
"""The most positions that the search works out in one hand, for both seats together."""

Ranked: TypeAlias = int
"""A set of cards with a bit for each by its promise, so that the lowest is the one to try first."""

_BEYOND = {card: beyond(card) for card in each(PACK)}
_FREED = {card: playable(card) & way for card, way in _BEYOND.items()}
_FROM_THE_ENDS = sorted(_BEYOND, key=lambda card: count(_BEYOND[card]))


class Position(NamedTuple):
    """As the seat on turn has it. `fitting` keeps cards that are down, which no hand holds."""

    mine: Ranked
    theirs: Ranked
    fitting: Ranked
    key: int


def wins(
    mine: Ranked,
    theirs: Ranked,
    fitting: Ranked,
    key: int,
    blockers: Ranked,
    keepers: Ranked,
    effects: Sequence[int],
    known: MutableMapping[int, bool],
    cap: int,
) -> bool:
    """Whether the seat on turn can force a win. The answer means nothing once `known` is full.

    A blocker holds up a card of the other seat's. A keeper is a blocker that is not a 7, so a seat
    that nothing holds up can always end on one. `effects` has two entries for each card: the cards
    that fit once it is down, and its share of the key. The key's lowest bit is the seat on turn.
    """
    if not theirs & blockers:
        if mine & keepers:
            return True
        if not mine & blockers:
            return count(mine) <= count(theirs)
    elif not mine & blockers and theirs & keepers:
        return False
    if key in known:
        return known[key]
    if len(known) >= cap:
        return False

    legal = untried = mine & fitting
    while untried:
        if not known.get((key - effects[2 * count((untried & -untried) - 1) + 1]) ^ 1, True):
            return True
        untried &= untried - 1
    won = not legal and not wins(
        theirs, mine, fitting, key ^ 1, blockers, keepers, effects, known, cap
    )
    while legal and not won:
        card = legal & -legal
        legal ^= card
        entry = 2 * count(card - 1)
        then_fitting, then_key = fitting | effects[entry], (key - effects[entry + 1]) ^ 1
        won = not wins(
            theirs, mine ^ card, then_fitting, then_key, blockers, keepers, effects, known, cap
        )
    known[key] = won
    return won


class Solver:
    """The search through one hand. What it learns at one turn serves the turns after.

    It studies every turn in order, whether or not it was asked about it. So what it knows, and
    the turn at which it reaches the cap, follow from the deal and the moves alone.
    """

    search = staticmethod(wins)

    def __init__(self, dealt: tuple[CardSet, CardSet], cap: int = MAX_POSITIONS) -> None:
        """`dealt` has the opener's cards first."""
        self.dealt = dealt
        self.cap = cap
        self.history = b""
        self.positions = 0
        self.known: MutableMapping[int, bool] = {}
        self._answer: Card | None = None

        first, second = dealt
        blockers = first & before(second) | second & before(first)
        promise = {card: _promise(card, own) for own in dealt for card in each(own)}
        self._cards = sorted(promise, key=lambda card: -promise[card])
        self._bits = {card: 1 << place for place, card in enumerate(self._cards)}
        self._blockers, self._keepers = self._ranked(blockers), self._ranked(blockers & ~SEVENS)
        shares = _key_shares(first, blockers)
        self._effects = {card: (self._ranked(_FREED[card]), shares[card]) for card in self._cards}
        self.effects: Sequence[int] = [*chain.from_iterable(self._effects.values())]
        self._position = Position(
            self._ranked(first), self._ranked(second), self._ranked(SEVENS), sum(shares.values())
        )

    def winning_card(self, history: bytes) -> Card | None:
        """A card that forces a win after these moves, which must follow on from the last given.

        None if there is no such card, if there is no choice to make, or past the cap.
        """
        for byte in history[len(self.history) :]:
            self._position = self._after(from_byte(byte))
            self._answer = self._study()
        self.history = history
        return self._answer

    def _study(self) -> Card | None:
        legal = self._position.mine & self._position.fitting
        if count(legal) < 2 or self.positions >= self.cap:
            return None
        cards = (self._cards[count(bit - 1)] for bit in each(legal))
        found = next((card for card in cards if not self._wins(self._after(card))), None)
        self.positions = len(self.known)
        return found if self.positions < self.cap else None

    def _wins(self, position: Position) -> bool:
        return self.search(
            *position, self._blockers, self._keepers, self.effects, self.known, self.cap
        )

    def _after(self, move: Move) -> Position:
        mine, theirs, fitting, key = self._position
        if move == PASS:
            return Position(theirs, mine, fitting, key ^ 1)
        freed, share = self._effects[move]
        return Position(theirs, mine ^ self._bits[move], fitting | freed, (key - share) ^ 1)

    def _ranked(self, cards: CardSet) -> Ranked:
        return sum(map(self._bits.__getitem__, each(cards)))


def _promise(card: Card, own: CardSet) -> int:
    """A guess at how good a card is. It was tuned for a short search, and decides nothing else."""
    way = _BEYOND[card]
    if not way & ~own:
        return 0
    if not way & own:
        return -100 - count(way)
    theirs = way & ~own
    needed, given = theirs & before(own), theirs & ~beyond(way & own)
    regained = way & own & beyond(theirs)
    gain = 5 * count(needed) + 4 * count(regained)
    return gain - 5 * count(given) - 5 * count(_FREED[card] & theirs) - count(theirs ^ needed)


def _key_shares(first: CardSet, blockers: CardSet) -> dict[Card, int]:
    """Each card's share of the key, which is the sum of the shares of the cards still held.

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
