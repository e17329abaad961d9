"""A view with a chosen hand and table, for a bot's unit tests."""

from collections.abc import Iterable
from itertools import cycle
from random import Random
from reprlib import repr as brief

from sevens_engine.cards import CLUBS, PACK, PASS, CardSet, Move, each, listed, names, parse_card
from sevens_engine.errors import Malformed
from sevens_engine.rules import HouseRules
from sevens_engine.search.match import Match
from sevens_engine.shapes import GameView
from sevens_engine.views import view_of

ATTEMPTS = 3_000


def position(
    hand: Iterable[str],
    table: Iterable[str] = (),
    players: int = 4,
    *,
    rules: HouseRules | None = None,
) -> GameView:
    """Seat 0's view on its turn, in a real game in which it holds `hand` and `table` is down.

    The hand is filled up to a true size with cards that cannot be played now, from other suits
    first. The same arguments give the same view. Raises `Malformed` with the reason if no game
    comes to this position.
    """
    match = Match.new(players, rules=rules, seed="position")
    search = _Search(_cards("hand", hand), _cards("table", table), match.players, match.rules)
    search.check()
    for attempt in range(ATTEMPTS):
        dealer = attempt % match.players
        if found := search.attempt(dealer, allows_passes=attempt >= match.players):
            dealt, moves = found
            match.dealer = dealer
            match.deal([names(cards) for cards in dealt])
            for move in moves:
                match.apply(move)
            return view_of(match, 0)
    raise Malformed(
        "No order of play was found that comes to this position. It needs more passes than the "
        "cards allow, since a seat that holds a card that fits must play. Try a hand of about "
        f"{max(1, (PACK ^ search.layout).bit_count() // match.players)} cards."
    )


def _cards(what: str, texts: Iterable[str]) -> CardSet:
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise Malformed(f'{what} must be a list of cards, such as ["7D"], not {brief(texts)}.')
    cards = 0
    for card in map(parse_card, texts):
        if card & cards:
            raise Malformed(f"The {what} has {listed(card)} twice.")
        cards |= card
    return cards


class _Search:
    """Looks for a deal and moves that lead to a position, by taking cards back off the table."""

    def __init__(self, held: CardSet, layout: CardSet, players: int, rules: HouseRules) -> None:
        self.held, self.layout, self.players, self.rules = held, layout, players, rules
        self._opening = rules.fitting(0)
        self._needed = {card: rules.needed_for(card) for card in each(PACK)}
        self._waiting = {
            card: sum(other for other in each(layout) if card & self._needed[other])
            for card in each(layout)
        }
        """The cards on the table that were played because each was down."""
        self._others_playable = rules.fitting(layout) & ~held
        suits = sum(CLUBS << suit for suit in range(0, 64, 16) if held & CLUBS << suit)
        self._fillers = sorted(
            each(PACK & ~(layout | held | self._others_playable)),
            key=lambda card: (card & suits != 0, -abs(card.bit_length() % 16 - 7)),
        )
        self._chance = Random(0)

    def check(self) -> None:
        """Raise `Malformed` if there is a plain reason why no game has this position."""
        held, layout, opening = self.held, self.layout, listed(self._opening)
        if held & layout:
            raise Malformed(f"{listed(held & layout)} cannot be both in the hand and on the table.")
        if not layout and not held & self._opening:
            raise Malformed(f"With an empty table, the seat on turn holds {opening}, and opens.")
        if layout and not layout & self._opening:
            raise Malformed(f"The table must have {opening}, which opens every hand.")
        for card in each(layout):
            if missing := self._needed[card] & ~layout:
                raise Malformed(f"The table cannot have {listed(card)} without {listed(missing)}.")
        if held.bit_count() > (most := -(-52 // self.players)):
            raise Malformed(f"At {self.players} seats, a hand has at most {most} cards.")
        if (PACK ^ layout ^ held).bit_count() < self.players - 1:
            raise Malformed("Too few cards are left for the other seats, so one has gone out.")
        if not held and not self._fillers:
            raise Malformed("The hand is empty, and every card that is left can be played.")

    def attempt(self, dealer: int, allows_passes: bool) -> tuple[list[CardSet], list[Move]] | None:
        """A deal and its moves, or None if these random choices lead nowhere."""
        players, chance = self.players, self._chance
        sizes = [len(range((seat - dealer - 1) % players, 52, players)) for seat in range(players)]
        # Of the cards now in hands, only those that fit can ever have stopped a pass.
        holders = chance.sample(range(1, players), chance.randint(1, players - 1))
        held = [self.held] + [0] * (players - 1)
        for card, seat in zip(each(self._others_playable), cycle(holders), strict=False):
            held[seat] |= card
        # How many cards each seat may have played. It must have one left.
        room = [size - max(cards.bit_count(), 1) for size, cards in zip(sizes, held, strict=True)]
        urges = [allows_passes * chance.choice((0, chance.random(), 1)) for _ in held]
        moves = self._take_back(held, room, urges) if min(room) >= 0 else None
        if moves is None or sizes[0] - held[0].bit_count() > len(self._fillers):
            return None
        spare = iter(self._fillers)
        for seat, size in enumerate(sizes):
            held[seat] |= sum(next(spare) for _ in range(size - held[seat].bit_count()))
        return held, moves

    def _take_back(
        self, held: list[CardSet], room: list[int], urges: list[float]
    ) -> list[Move] | None:
        """Undo turns until the table is empty. `urges` has each seat's chance to choose a pass."""
        layout, seat, chance = self.layout, 0, self._chance
        moves: list[Move] = []
        while layout:
            seat, fitting = (seat - 1) % self.players, self.rules.fitting(layout)
            if not held[seat] & fitting and (not room[seat] or chance.random() < urges[seat]):
                if moves[: self.players - 1] == [PASS] * (self.players - 1):
                    return None
                moves.insert(0, PASS)
                continue
            if not room[seat]:
                return None
            ends = [c for c in each(layout & ~self._opening) if not self._waiting[c] & layout]
            # Taking back a card that another's needs lets that seat pass.
            merits = dict.fromkeys(ends or [layout], 0.0)
            for cards, urge in zip(held, urges, strict=True):
                for card in each(cards & fitting):
                    for end in merits.keys() & each(self._needed[card]):
                        merits[end] += urge
            # A card that needs none would fit all along, so its seat could never have passed.
            for end in merits:
                merits[end] += chance.random() - (not self._needed[end]) * (2 * urges[seat] - 0.5)
            moves.insert(0, card := max(merits, key=merits.__getitem__))
            layout ^= card
            held[seat] |= card
            room[seat] -= 1
        return moves
