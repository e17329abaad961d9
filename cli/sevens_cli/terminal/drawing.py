"""Cards, seats and tables as lines of plain text."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from unicodedata import combining, east_asian_width

from sevens_cli.terminal.screen import SIGNS, harmless
from sevens_engine import GameView
from sevens_engine.cards import RANKS
from sevens_engine.shapes import HandResultView, LayoutView, SeatView

LONGEST_NAME = 40


def face(move: str) -> str:
    """`10H` as `10♥`. A pass stays a pass."""
    return move[:-1] + SIGNS.get(move[-1:], move[-1:])


def faces(cards: Iterable[str]) -> str:
    return " ".join(map(face, cards))


def counted(count: int, thing: str, things: str = "") -> str:
    return f"{count} {thing if count == 1 else things or thing + 's'}"


def seat_names(seats: Sequence[Mapping[str, object]]) -> list[str]:
    """What to call each seat. Two of one name are told apart by their numbers."""
    names = [
        harmless(str(seated.get("name") or f"Seat {seat}")[:LONGEST_NAME])
        for seat, seated in enumerate(seats)
    ]
    return [
        name if names.count(name) == 1 else f"{name} (seat {seat})"
        for seat, name in enumerate(names)
    ]


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Rows of cells, indented and lined up."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (
            cell + " " * (full - _width(cell)) for cell, full in zip(row, widths, strict=True)
        )
        yield "  " + "  ".join(padded)


def rows(layout: LayoutView) -> Iterator[str]:
    """The four rows, with a dot for each card that is not yet down."""
    down = {*layout["clubs"], *layout["diamonds"], *layout["hearts"], *layout["spades"]}
    for suit in SIGNS:
        places = (face(rank + suit) if rank + suit in down else "· " for rank in RANKS)
        yield " " + "".join(place.rjust(4) for place in places)


def hand(cards: Sequence[str], legal: Collection[str]) -> Iterator[str]:
    """A line a suit, with the cards that may be played in brackets."""
    for suit in SIGNS:
        if held := [card for card in cards if card.endswith(suit)]:
            yield "  " + "".join(f"[{face(c)}]" if c in legal else f" {face(c)} " for c in held)


def table(view: GameView, names: Sequence[str]) -> Iterator[str]:
    """All that a player looks at on their turn."""
    assert view["you"] is not None
    yield from rows(view["layout"])
    yield ""
    yield from columns(
        [
            [name, _holder(seat, view), counted(seat["card_count"], "card"), _score(seat, view)]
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
        yield "Score:"
        yield from columns(lines)


def _holder(seat: SeatView, view: GameView) -> str:
    if seat["bot"]:
        return f"{seat['bot']} bot"
    return "you" if seat["seat"] == view["you"] else "player"


def _score(seat: SeatView, view: GameView) -> str:
    rules, parts = view["rules"], []
    if rules["hands_to_win"] > 1:
        parts.append(f"{seat['hands_won']} of {rules['hands_to_win']} hands")
    if rules["leftover_points"] != "none":
        parts.append(counted(seat["points"], "point"))
    return ", ".join(parts)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)
