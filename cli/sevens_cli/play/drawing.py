"""Cards, seats and scores as lines of plain text."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from sevens_cli.play.console import SUIT_SYMBOLS
from sevens_cli.text import align, counted
from sevens_engine import GameView
from sevens_engine.cards import RANKS
from sevens_engine.shapes import HandResultView, LayoutView, SeatView
from sevens_engine.text import printable


def face(move: str) -> str:
    """`10H` as `10♥`. A pass stays a pass."""
    return move[:-1] + SUIT_SYMBOLS.get(move[-1:], move[-1:])


def faces(cards: Iterable[str]) -> str:
    return " ".join(map(face, cards))


def seat_names(seats: Sequence[Mapping[str, object]]) -> list[str]:
    """What to call each seat. Two of one name are told apart by their numbers."""
    names = [
        printable(str(seated.get("name") or f"Seat {seat}")) for seat, seated in enumerate(seats)
    ]
    return [
        name if names.count(name) == 1 else f"{name} (seat {seat})"
        for seat, name in enumerate(names)
    ]


def player_names(view: GameView) -> list[str]:
    """Who is playing each seat. What a bot does for someone who resigned is the bot's."""
    return [
        f"The bot in seat {seat['seat']}" if seat["resigned"] else name
        for name, seat in zip(seat_names(view["seats"]), view["seats"], strict=True)
    ]


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Rows of cells, indented and aligned."""
    return (f"  {line}" for line in align(rows))


def rows(layout: LayoutView) -> Iterator[str]:
    """The four rows, with a dot for each card that is not yet down."""
    down = {*layout["clubs"], *layout["diamonds"], *layout["hearts"], *layout["spades"]}
    for suit in SUIT_SYMBOLS:
        places = (face(rank + suit) if rank + suit in down else "· " for rank in RANKS)
        yield " " + "".join(place.rjust(4) for place in places)


def hand(cards: Sequence[str], legal: Collection[str]) -> Iterator[str]:
    """A line a suit, with the cards that may be played in brackets."""
    for suit in SUIT_SYMBOLS:
        if held := [card for card in cards if card.endswith(suit)]:
            yield "  " + "".join(f"[{face(c)}]" if c in legal else f" {face(c)} " for c in held)


def turn_screen(view: GameView, names: Sequence[str]) -> Iterator[str]:
    """The layout, the seats and the player's hand, as shown on the player's turn."""
    assert view["you"] is not None
    yield from rows(view["layout"])
    yield ""
    yield from columns(
        [
            [
                name,
                _occupant_label(seat, view),
                counted(seat["card_count"], "card"),
                _score(seat, view),
            ]
            for name, seat in zip(names, view["seats"], strict=True)
        ]
    )
    yield ""
    yield "Your hand:"
    yield from hand(view["seats"][view["you"]]["cards"] or [], view["legal_moves"]["cards"])


def leftovers(result: HandResultView, names: Sequence[str]) -> Iterator[str]:
    """What the losers of a hand were left with, and what it cost them."""
    return columns(
        [
            [name, f"left with {faces(cards)}", f"+{points}" if points else ""]
            for name, cards, points in zip(
                names, result["cards_left"], result["points"], strict=True
            )
            if cards
        ]
    )


def scores(view: GameView, names: Sequence[str]) -> Iterator[str]:
    """The score, in a game that keeps one."""
    lines = [[name, _score(seat, view)] for name, seat in zip(names, view["seats"], strict=True)]
    if any(score for _, score in lines):
        yield f"Score{_match_length(view)}:"
        yield from columns(lines)


def _occupant_label(seat: SeatView, view: GameView) -> str:
    if seat["bot"]:
        return f"{seat['bot']} bot"
    if seat["resigned"]:
        return "resigned"
    if seat["seat"] == view["you"]:
        return "you"
    return "away" if seat["away"] else "not connected" if seat["connected"] is False else "player"


def _match_length(view: GameView) -> str:
    """How far a match on points has come, and what ends it."""
    hands, limit = view["rules"].get("hands_to_play"), view["rules"].get("points_limit")
    if not (hands or limit):
        return ""
    played = sum(seat["hands_won"] for seat in view["seats"])
    so_far = f"{played} of {counted(hands, 'hand')}" if hands else counted(played, "hand")
    until = f", playing to {counted(limit, 'point')}" if limit else ""
    return f" after {so_far}{until} (fewest points wins)"


def _score(seat: SeatView, view: GameView) -> str:
    rules, parts = view["rules"], []
    if rules["hands_to_win"] > 1:
        parts.append(f"{seat['hands_won']} of {rules['hands_to_win']} hands")
    if rules["leftover_points"] != "none":
        parts.append(counted(seat["points"], "point"))
    if _match_length(view):  # Hands won break a tie on points.
        parts.append(f"{counted(seat['hands_won'], 'hand')} won")
    return ", ".join(parts)
