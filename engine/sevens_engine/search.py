"""From a view back to a whole position: the hands that agree with it, and the match they make."""

from collections.abc import Sequence
from random import Random
from reprlib import repr as brief
from typing import Final, NamedTuple, Self, TypeVar

from sevens_engine import shuffle
from sevens_engine.cards import (
    CARDS,
    PACK,
    CardSet,
    Move,
    each,
    listed,
    names,
    parse_card,
    parse_cards,
    parse_move,
)
from sevens_engine.checks import check_hands, check_rng, reading_a_view, whole_number
from sevens_engine.errors import Illegal, Malformed
from sevens_engine.match import HandResult, Match
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules, playable
from sevens_engine.shapes import GameView, HandResultView
from sevens_engine.views import HOST, view_of

M = TypeVar("M", bound=Match)

_MAX_SCORE = 2**31 - 1
_DERIVED_FIELDS: Final = ("status", "opener", "turn", "layout", "winner")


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
        if view["status"] != "playing" and view["last_hand"]:
            known = [parse_cards(cards) for cards in view["last_hand"]["cards_left"]]
        moves = [parse_move(move) for move in view["moves"]]
        played, layout = [0] * players, 0
        passes: list[list[CardSet]] = [[] for _ in seats]
        if opener is not None:
            opener = whole_number("opener", opener, 0, players - 1)
            if not moves:
                known[opener] |= CARDS[rules.opening_card]
            for place, move in enumerate(moves, start=opener):
                played[place % players] |= move
                layout |= move
                if not move:
                    passes[place % players].append(playable(layout))
        return cls(rules, opener, moves, counts, known, played, passes)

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
            raise Malformed(f"No deal agrees with this view: seat {seat} passes too often.")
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
                raise Malformed(f"No deal agrees with this view, and with seat {seat}'s count.")
            held[seat] |= sum(rng.sample(pool, missing))
            hidden &= ~held[seat]
    if hidden:
        raise Malformed("No deal agrees with this view: its counts leave cards over.")
    return [names(cards) for cards in held]


def match_from_view(kind: type[M], view: GameView, hands: Sequence[Sequence[str]]) -> M:
    """The work of `Match.from_view`: deal the hand again, make its moves, and copy the score."""
    check_hands(hands)
    with reading_a_view(view):
        seen, seats = Knowledge.of_view(view), view["seats"]
        held = _checked_hands(seen, hands)
        match = kind.new(len(held), rules=seen.rules, seed=view["seed"], dealer=view["dealer"])
        if seen.opener is not None:
            _play_again(match, seen, held)
            _copy_score(match, view)

        rebuilt = view_of(match, HOST)
        agrees = {name: rebuilt[name] == view[name] for name in _DERIVED_FIELDS}
        agrees["passes_left"] = all(
            seat["passes_left"] in (None, own["passes_left"])
            for seat, own in zip(seats, rebuilt["seats"], strict=True)
        )
    for name, agreed in agrees.items():
        if not agreed:
            raise Malformed(f"The view's `{name}` does not follow from its moves and its score.")
    return match


def _checked_hands(seen: Knowledge, hands: Sequence[Sequence[str]]) -> list[CardSet]:
    if len(hands) != len(seen.counts):
        raise Malformed(f"Give a list for each of the {len(seen.counts)} seats, not {len(hands)}.")
    held = [parse_cards(hand) for hand in hands]
    free = seen.in_hands()
    for seat, (cards, hand, count) in enumerate(zip(held, hands, seen.counts, strict=True)):
        if len(hand) != count:
            raise Malformed(f"Seat {seat} holds {count} cards, not {len(hand)}.")
        if cards.bit_count() != count:
            raise Malformed(f"Seat {seat} is given a card twice: {brief(hand)}.")
        if lacking := seen.known[seat] & ~cards:
            raise Malformed(f"The view shows that seat {seat} holds {listed(lacking)}.")
        if taken := cards & ~free:
            raise Malformed(f"Seat {seat} cannot hold {listed(taken)}: played, or held twice.")
        if passed := cards & seen.ruled_out(seat):
            raise Malformed(f"Seat {seat} cannot hold {listed(passed)}: it passed.")
        free ^= cards
    return held


def _play_again(match: Match, seen: Knowledge, held: Sequence[CardSet]) -> None:
    try:
        match.deal([names(now | played) for now, played in zip(held, seen.played, strict=True)])
        for move in seen.moves:
            match.apply(move)
    except Illegal as error:
        raise Malformed(f"The view is not of a possible hand: {error}") from None


def _copy_score(match: Match, view: GameView) -> None:
    seats, hand = view["seats"], match.hand
    assert hand
    match.hand_number = whole_number("hand_number", view["hand_number"], 1, _MAX_SCORE)
    match.hands_won = [whole_number("hands_won", s["hands_won"], 0, _MAX_SCORE) for s in seats]
    match.points = [whole_number("points", s["points"], 0, _MAX_SCORE) for s in seats]
    match.last_hand = _hand_result(view["last_hand"]) if view["last_hand"] else None
    if match.status != "playing":
        is_over = match.rules.match_is_over(match.hands_won, match.points)
        match.status = "finished" if is_over else "hand_over"
    if match.rules.on_points and match.last_hand:
        # A view does not say who won the earlier hands, but its winner has won any tie.
        latest = (view["winner"], match.last_hand.winner)
        match.recent_winners = tuple(
            seat for seat in dict.fromkeys(latest) if seat is not None and match.hands_won[seat]
        )
    if view["seed"] is not None and not view["stacked"]:
        seeded = shuffle.seeded_deal(match.seed, match.hand_number, match.players, match.dealer)
        hand.stacked = hand.as_dealt() != seeded


def _hand_result(result: HandResultView) -> HandResult:
    return HandResult(
        result["hand_number"],
        result["winner"],
        parse_card(result["last_card"]),
        [parse_cards(cards) for cards in result["cards_left"]],
        list(result["points"]),
    )
