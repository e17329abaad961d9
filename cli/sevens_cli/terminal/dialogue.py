"""A game as a conversation: tell the news, draw the table, ask for a move."""

from collections.abc import Iterator, Sequence

from sevens_cli.terminal import drawing
from sevens_cli.terminal.drawing import counted, face
from sevens_cli.terminal.screen import ask, say
from sevens_cli.terminal.table import News, Table
from sevens_engine import GameView, Illegal, Malformed
from sevens_engine.cards import name, parse_move

HELP = (
    "Be the first to run out of cards. A 7 starts its suit's row, which then grows",
    "a card at a time, down to the ace and up to the king. Play if you can.",
    "Type a card, such as 7d, 10h or ks, or pass, help or quit.",
    "The cards that you may play are in [brackets].",
)


class Quit(Exception):
    """The player asked to leave."""


def play_game(table: Table) -> None:
    """Play to the end of one game. Raises `Quit` or `EOFError` if the player leaves first."""
    waiting_for = 0
    while True:
        news, view = table.look()
        names = drawing.seat_names(view["seats"])
        for item in news:
            say(*_telling(item, names, view["you"]))
        open_seats = sum(seat["open"] for seat in view["seats"])

        if view["winner"] is not None:
            say(*drawing.scores(view, names), "")
            say(_sentence(names, view["winner"], view["you"], "win", "wins") + " the game.")
            return
        if view["turn"] == view["you"]:
            _take_turn(table, view, names)
        elif view["turn"] is not None:
            if news and not view["seats"][view["turn"]]["bot"]:
                say(f"Waiting for {names[view['turn']]}...")
            table.wait()
        elif open_seats:
            if open_seats != waiting_for:
                say(f"Waiting for {counted(open_seats, 'more player')}...")
            table.wait()
        else:
            if view["status"] == "hand_over":
                say(*drawing.scores(view, names), "")
                _reply("Press Enter for the next hand. ")
            table.deal()
        waiting_for = open_seats


def wants_rematch() -> bool:
    return _reply("Play again? [y/N] ").lower() in ("y", "yes")


def _take_turn(table: Table, view: GameView, names: Sequence[str]) -> None:
    say("", *drawing.table(view, names), "")
    if view["turn_seconds"]:
        say(f"A turn may take {counted(view['turn_seconds'], 'second')}.")
    legal = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
    while True:
        typed = _reply(_question(view, legal))
        if typed.lower() in ("?", "h", "help"):
            say(*HELP)
        elif move := typed or (legal[0] if len(legal) == 1 else None):
            try:
                table.move("pass" if move.lower() == "p" else name(parse_move(move)))
            except Malformed as typo:
                say(str(typo))
            except Illegal as refusal:
                if refusal.code == "stale_version":
                    say("The game moved on before that move arrived.")
                    return
                say(refusal.message)
            else:
                return


def _question(view: GameView, legal: Sequence[str]) -> str:
    if legal == ["pass"]:
        return "You have nothing to play. Press Enter to pass: "
    if len(legal) == 1:
        return f"Your move (Enter plays {face(legal[0])}): "
    choices = drawing.faces(legal)
    if "pass" in legal and view["you"] is not None:
        choices += f", {view['seats'][view['you']]['passes_left']} left"
    return f"Your move ({choices}): "


def _reply(question: str) -> str:
    typed = ask(question)
    if typed.lower() in ("q", "quit", "exit"):
        raise Quit
    return typed


def _telling(news: News, names: Sequence[str], you: int | None) -> Iterator[str]:
    if news.seat is None:
        return
    seat, late = news.seat, " (out of time)" * news.timed_out
    if news.type == "dealt":
        yield ""
        yield _sentence(names, seat, you, "deal", "deals") + "."
    elif news.type == "passed":
        yield _sentence(names, seat, you, "pass", "passes") + f"{late}."
    elif news.type == "played" and news.card:
        yield _sentence(names, seat, you, "play", "plays") + f" {face(news.card)}{late}."
    elif news.result:
        yield ""
        yield _sentence(names, seat, you, "go", "goes") + " out."
        yield from drawing.leftovers(news.result, names)
    elif seated := news.occupant:
        if seated["open"]:
            yield f"Seat {seat} is open."
        elif seated["bot"]:
            yield f"The {seated['bot']} bot now plays for {names[seat]}."
        else:
            yield _sentence(names, seat, you, "have", "has") + f" seat {seat}."


def _sentence(names: Sequence[str], seat: int, you: int | None, do: str, does: str) -> str:
    return f"You {do}" if seat == you else f"{names[seat]} {does}"
