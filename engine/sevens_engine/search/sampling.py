"""What a view tells of the hidden cards, and random hands that agree with it."""

from itertools import chain
from random import Random
from typing import NamedTuple, NoReturn, Self

from sevens_engine.cards import (
    PACK,
    CardSet,
    Move,
    each,
    listed,
    name,
    names,
    parse_cards,
    parse_move,
)
from sevens_engine.checks import check_rng, reading_a_view, whole_number
from sevens_engine.errors import Malformed
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules
from sevens_engine.shapes import GameView


class Knowledge(NamedTuple):
    """What a view tells of the cards. Each list but `moves` has an entry a seat."""

    rules: HouseRules
    opener: int | None
    moves: list[Move]
    counts: list[int]
    known: list[CardSet]
    """The cards that the seat is seen to hold."""
    played: list[CardSet]
    passes: list[list[CardSet]]
    """The cards that fitted the layout at each of the seat's passes, in order."""

    @classmethod
    def of_view(cls, view: GameView) -> Self:
        """Read the view of a seat, the host or a spectator."""
        rules, seats, opener = HouseRules.from_mapping(view["rules"]), view["seats"], view["opener"]
        players = whole_number("The number of seats", len(seats), MIN_PLAYERS, MAX_PLAYERS)
        counts = [whole_number("card_count", seat["card_count"], 0, 26) for seat in seats]
        known = [parse_cards(seat["cards"] or ()) for seat in seats]
        if view["last_hand"] and view["last_hand"]["hand_number"] == view["hand_number"]:
            known = [parse_cards(cards) for cards in view["last_hand"]["cards_left"]]
        moves = [parse_move(move) for move in view["moves"]]
        seen = cls(rules, None, moves, counts, known, [0] * players, [[] for _ in seats])
        if opener is not None:
            seen = seen._replace(opener=whole_number("opener", opener, 0, players - 1))
        seen._follow_moves()
        seen._check_against(view)
        return seen

    def _follow_moves(self) -> None:
        if self.opener is None:
            return
        if not self.moves:
            self.known[self.opener] |= self.rules.fitting(0)
        layout = 0
        for place, move in enumerate(self.moves):
            seat, fitting = (self.opener + place) % len(self.counts), self.rules.fitting(layout)
            if not move & fitting and (move or not layout):
                _refuse(f"move {place + 1}, {name(move)}, could not be made then")
            if not move:
                self.passes[seat].append(fitting)
            self.played[seat] |= move
            layout |= move

    def _check_against(self, view: GameView) -> None:
        """Raise `Malformed` if the view contradicts itself."""
        layout, free, turn = sum(self.played), self.in_hands(), view["turn"]
        if parse_cards(chain(*view["layout"].values())) != layout:  # type: ignore[arg-type]
            _refuse("its `layout` does not follow from its `moves`")
        for seat, (cards, count) in enumerate(zip(self.known, self.counts, strict=True)):
            if taken := cards & ~free:
                _refuse(f"seat {seat} holds {listed(taken)}, which is played or held twice")
            if cards and (passed := cards & self.ruled_out(seat)):
                _refuse(f"seat {seat} holds {listed(passed)}, and passed")
            if (shown := view["seats"][seat]["cards"]) is not None and len(shown) != count:
                _refuse(f"seat {seat} has {len(shown)} cards, and a `card_count` of {count}")
            if shown is not None and cards.bit_count() != count:
                _refuse(f"seat {seat} lists a card twice, or lacks the opening card")
            free ^= cards
        dealt = [own.bit_count() + left for own, left in zip(self.played, self.counts, strict=True)]
        if max(dealt) - min(dealt) > 1:
            _refuse(f"its counts and moves mean a deal of {dealt} cards")
        if turn is None:
            return
        if self.opener is None or turn != (self.opener + len(self.moves)) % len(dealt):
            _refuse("its `turn` does not follow from its `moves`")
        offered = sum({parse_move(move) for move in view["legal_moves"]["cards"]})
        if illegal := offered & ~(self.known[turn] & self.rules.fitting(layout)):
            _refuse(f"seat {turn} cannot play {listed(illegal)}, which is in its `legal_moves`")

    def in_hands(self) -> CardSet:
        """The cards that some seat holds."""
        return 0 if self.opener is None else PACK & ~sum(self.played)

    def ruled_out(self, seat: int) -> CardSet:
        """The cards that the seat cannot hold, because it would have had to play one."""
        # A pass was by choice if the seat has since played a card that fitted then.
        unexplained = [fitted for fitted in self.passes[seat] if not fitted & self.played[seat]]
        by_choice = len(self.passes[seat]) - len(unexplained)
        unspent = self.rules.voluntary_passes - by_choice
        if unspent < 0:
            _refuse(f"seat {seat} passes too often")
        # A held card fits from then on, so the passes that it makes voluntary are the latest ones.
        return unexplained[-1 - unspent] if len(unexplained) > unspent else 0


def sample_hands(view: GameView, rng: Random) -> list[list[str]]:
    """The cards that each seat might hold now, drawn uniformly from the deals that fit the view.

    A deal fits if it has the cards and the counts that the view shows, and allows every pass.
    """
    check_rng(rng)
    with reading_a_view(view):
        seen = Knowledge.of_view(view)
        held = seen.known.copy()
        hidden = seen.in_hands() & ~sum(held)
        possible = {seat: hidden & ~seen.ruled_out(seat) for seat in range(len(held))}
        # A later pass rules out all that an earlier one does, so each of these sets lies within
        # the next. Whatever one seat draws, the next then has as many choices: the draw is uniform.
        for seat in sorted(possible, key=lambda seat: possible[seat].bit_count()):
            pool = [*each(possible[seat] & hidden)]
            missing = seen.counts[seat] - held[seat].bit_count()
            if not 0 <= missing <= len(pool):
                _refuse(f"seat {seat} cannot hold {seen.counts[seat]} cards")
            held[seat] |= sum(rng.sample(pool, missing))
            hidden &= ~held[seat]
    if hidden:
        _refuse("its counts leave cards over")
    return [names(cards) for cards in held]


def _refuse(cause: str) -> NoReturn:
    raise Malformed(f"No deal agrees with this view: {cause}.")
