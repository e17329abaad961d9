"""A view as a few lines of text, for a chat message or a language model's prompt."""

from typing import Final

from sevens_engine.shapes import GameView, SeatView
from sevens_engine.text import printable

_SUITS: Final = "clubs", "diamonds", "hearts", "spades"


def describe(view: GameView) -> str:
    """The game as this view shows it. It tells nothing that the view does not."""
    names = _names(view)
    lines = [_headline(view, names)]
    if view["hand_number"]:
        rows = (f"{suit} {_row(view['layout'][suit])}" for suit in _SUITS)
        lines.append(f"Table: {'; '.join(rows)}.")
    seats = list(zip(names, view["seats"], strict=True))
    lines.append(f"Players: {'; '.join(name + _status(view, seat) for name, seat in seats)}.")
    if view["moves"]:
        lines.append(f"Last moves: {_last_round(view, names)}.")
    if view["hand_number"]:
        lines.append(f"Score: {'; '.join(f'{name} {_score(view, seat)}' for name, seat in seats)}.")
    for name, seat in seats:
        if seat["cards"]:
            whose = "Your cards" if seat["seat"] == view["you"] else f"Cards of {name}"
            lines.append(f"{whose}: {' '.join(seat['cards'])}.")
    legal = view["legal_moves"]
    if moves := legal["cards"] + ["pass"] * legal["can_pass"]:
        lines.append(f"Legal moves: {' '.join(moves)}.")
    return "\n".join(lines) + "\n"


def _names(view: GameView) -> list[str]:
    """What to call each seat. A name that two players share also gets the seat's number."""
    given = [printable(seat["name"] or "", " ").strip() for seat in view["seats"]]
    names = []
    for name, seat in zip(given, view["seats"], strict=True):
        number = seat["seat"]
        if not name or given.count(name) > 1:
            name = f"{name} (seat {number})" if name else f"Seat {number}"
        names.append(f"{name} (you)" if number == view["you"] else name)
    return names


def _headline(view: GameView, names: list[str]) -> str:
    turn, winner, last_hand = view["turn"], view["winner"], view["last_hand"]
    if turn is not None:
        return f"Hand {view['hand_number']}: {names[turn]} to play."
    if winner is not None:
        how = ", since the others resigned" if view["ended_by"] == "resignation" else ""
        return f"Game over: {_player(view, winner, names)} won{how}."
    if last_hand:
        return f"Hand {view['hand_number']}: {_player(view, last_hand['winner'], names)} went out."
    return "Waiting for the first deal."


def _player(view: GameView, seat: int, names: list[str]) -> str:
    return f"the bot in seat {seat}" if view["seats"][seat]["resigned"] else names[seat]


def _row(cards: list[str]) -> str:
    return f"{cards[0]} to {cards[-1]}" if len(cards) > 1 else cards[0] if cards else "not started"


def _status(view: GameView, seat: SeatView) -> str:
    facts = {
        f"{seat['bot']} bot": seat["bot"],
        "open": seat["open"],
        "reserved": seat["reserved"],
        "away": seat["away"],
        "resigned": seat["resigned"],
        _count(seat["card_count"], "card"): view["hand_number"],
    }
    return "".join(f", {fact}" for fact, is_true in facts.items() if is_true)


def _last_round(view: GameView, names: list[str]) -> str:
    moves = list(enumerate(view["moves"], start=view["opener"] or 0))[-len(names) :]
    return "; ".join(
        f"{names[place % len(names)]} {'passed' if move == 'pass' else f'played {move}'}"
        for place, move in moves
    )


def _score(view: GameView, seat: SeatView) -> str:
    score = f"{_count(seat['hands_won'], 'hand')} won"
    has_points = view["rules"]["leftover_points"] != "none"
    return f"{score}, {_count(seat['points'], 'point')}" if has_points else score


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
