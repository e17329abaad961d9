"""The game loop: print what happened, draw the position, and ask for a move."""

from collections.abc import Iterator, Sequence

from sevens_cli.play import drawing
from sevens_cli.play.console import ask, say
from sevens_cli.play.drawing import face
from sevens_cli.play.session import Session
from sevens_cli.text import counted
from sevens_engine import GameView, Illegal, Malformed
from sevens_engine.cards import name, parse_move
from sevens_engine.events import EventView

HELP = (
    "Be the first to run out of cards. A 7 starts its suit's row, which then grows",
    "a card at a time, down to the ace and up to the king. Play if you can.",
    "Type a card, such as 7d, 10h or ks, or pass, resign, help or quit.",
    "The cards that you may play are in [brackets].",
)
ACCEPT_SECONDS = 20
"""How long the others get to accept a rematch, before its host is offered bots instead."""


class Quit(Exception):
    """The player asked to leave."""


def play_game(session: Session) -> None:
    """Play to the end of one game. Raises `Quit` or `EOFError` if the player leaves first."""
    waiting_for = ""
    while True:
        events, view = session.poll()
        people, names = drawing.seat_names(view["seats"]), drawing.player_names(view)
        you = None if view["you"] is None or view["seats"][view["you"]]["resigned"] else view["you"]
        resigned_at = {
            event["seat"]: event["seq"] for event in events if event["type"] == "resigned"
        }
        for event in events:
            is_persons = event["seq"] <= resigned_at.get(event["seat"], 0)
            say(
                *_describe(event, people, view["you"])
                if is_persons
                else _describe(event, names, you)
            )
        missing = _missing(view, people)

        if view["winner"] is not None:
            say(*drawing.scores(view, names), "")
            say(_sentence(names, view["winner"], you, "win", "wins") + " the game.")
            return
        if you is None:
            say("A bot plays your seat from here.")
            raise Quit
        if view["turn"] == you:
            _take_turn(session, view, names)
        elif view["turn"] is not None:
            if events and not view["seats"][view["turn"]]["bot"]:
                say(f"Waiting for {names[view['turn']]}...")
            session.wait()
        elif missing:
            if missing != waiting_for:
                say(f"Waiting for {missing}...")
            _wait_for_players(session, view)
        else:
            if view["status"] == "hand_over":
                say(*drawing.scores(view, names), "")
                _prompt("Press Enter for the next hand. ")
            session.deal()
        waiting_for = missing


def wants_rematch() -> bool:
    return _agrees("Play again?")


def _agrees(question: str) -> bool:
    return _prompt(f"{question} [y/N] ").lower() in ("y", "yes")


def _missing(view: GameView, names: Sequence[str]) -> str:
    """Who holds up the deal, such as "East to accept", if anyone does."""
    if reserved := [names[seat["seat"]] for seat in view["seats"] if seat["reserved"]]:
        return f"{' and '.join(reserved)} to accept"
    open_seats = sum(seat["open"] for seat in view["seats"])
    return counted(open_seats, "more player") if open_seats else ""


def _wait_for_players(session: Session, view: GameView) -> None:
    """Wait for a change. The host of a rematch may start without those who decline or delay."""
    may_accept = any(seat["reserved"] for seat in view["seats"])
    if session.can_fill_seats and may_accept and session.wait(ACCEPT_SECONDS):
        return
    if session.can_fill_seats and _agrees("Start with bots in the empty seats?"):
        session.deal()
    elif not (session.can_fill_seats and may_accept):
        session.wait()


def _take_turn(session: Session, view: GameView, names: Sequence[str]) -> None:
    say("", *drawing.turn_screen(view, names), "")
    if view["turn_seconds"]:
        say(f"A turn may take {counted(view['turn_seconds'], 'second')}.")
    legal = view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]
    while True:
        typed = _prompt(_question(view, legal))
        if typed.lower() in ("?", "h", "help"):
            say(*HELP)
        elif typed.lower() == "resign":
            session.resign()
            return
        elif move := typed or (legal[0] if len(legal) == 1 else None):
            try:
                session.move("pass" if move.lower() == "p" else name(parse_move(move)))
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


def _prompt(question: str) -> str:
    typed = ask(question)
    if typed.lower() in ("q", "quit", "exit"):
        raise Quit
    return typed


def _describe(event: EventView, names: Sequence[str], you: int | None) -> Iterator[str]:
    if (seat := event["seat"]) is None:
        return
    late = " (out of time)" * event["timed_out"]
    if event["type"] == "dealt":
        yield ""
        yield _sentence(names, seat, you, "deal", "deals") + "."
    elif event["type"] == "resigned":
        yield _sentence(names, seat, you, "resign", "resigns") + "."
    elif event["type"] == "passed":
        yield _sentence(names, seat, you, "pass", "passes") + f"{late}."
    elif card := event["card"]:
        yield _sentence(names, seat, you, "play", "plays") + f" {face(card)}{late}."
    elif result := event["result"]:
        yield ""
        yield _sentence(names, seat, you, "go", "goes") + " out."
        yield from drawing.leftovers(result, names)
    elif seated := event["occupant"]:
        if seated["open"]:
            yield f"Seat {seat} is open."
        elif seated["bot"]:
            yield f"The {seated['bot']} bot now plays for {names[seat]}."
        else:
            yield _sentence(names, seat, you, "have", "has") + f" seat {seat}."


def _sentence(names: Sequence[str], seat: int, you: int | None, do: str, does: str) -> str:
    return f"You {do}" if seat == you else f"{names[seat]} {does}"
