"""From a view, and a guess at its hidden hands, back to a match."""

from collections.abc import Sequence
from reprlib import repr as brief
from typing import Final, TypeVar

from sevens_engine import shuffle
from sevens_engine.cards import CardSet, listed, names, parse_card, parse_cards
from sevens_engine.checks import check_hands, reading_a_view, whole_number
from sevens_engine.errors import Illegal, Malformed
from sevens_engine.match import BaseMatch, HandResult
from sevens_engine.search.sampling import Knowledge
from sevens_engine.shapes import GameView, HandResultView
from sevens_engine.views import HOST, view_of

M = TypeVar("M", bound=BaseMatch)

_MAX_SCORE = 2**31 - 1
_DERIVED_FIELDS: Final = ("status", "opener", "turn", "layout", "winner")


def match_from_view(kind: type[M], view: GameView, hands: Sequence[Sequence[str]]) -> M:
    """Deal the view's hand again with these cards, make its moves, and copy the score."""
    check_hands(hands)
    with reading_a_view(view):
        seen, seats = Knowledge.of_view(view), view["seats"]
        held = _checked_hands(seen, hands)
        match = kind.new(len(held), rules=seen.rules, seed=view["seed"], dealer=view["dealer"])
        if seen.opener is not None:
            _play_again(match, seen, held)
            _copy_score(match, view)
            if view.get("ended_by") == "resignation" and match.status != "finished":
                match.end_by_resignation(whole_number("winner", view["winner"], 0, len(held) - 1))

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


def _play_again(match: BaseMatch, seen: Knowledge, held: Sequence[CardSet]) -> None:
    try:
        match.deal([names(now | played) for now, played in zip(held, seen.played, strict=True)])
        for move in seen.moves:
            match.apply(move)
    except Illegal as error:
        raise Malformed(f"The view is not of a possible hand: {error}") from None


def _copy_score(match: BaseMatch, view: GameView) -> None:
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
