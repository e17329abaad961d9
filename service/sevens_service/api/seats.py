"""Seats: take one, rename it, hand it over."""

from flask import Response

from sevens_engine import SPECTATOR, Occupant
from sevens_engine.views import Viewer
from sevens_service.api.call import Call
from sevens_service.api.games import GAME
from sevens_service.api.operation import Resource, answers_with
from sevens_service.api.responses import answer
from sevens_service.api.schemas import answers, requests
from sevens_service.commands import ChangeSeat, Join
from sevens_service.problems import Problem
from sevens_service.transact import Outcome

blueprint = Resource("seats", __name__, description="Seat strangers, and let players leave.")


@blueprint.operation(
    "joinGame",
    "POST",
    f"{GAME}/join",
    access="token_optional",
    key="secret",
    body=requests.JoinRequestSchema,
    examples={"Any open seat": {"name": "East"}},
    answers={200: answers_with("Your seat, its token and its view.", answers.SeatingSchema)},
    errors="stale_version game_finished seat_taken table_full too_many_changes",
)
def join_game(call: Call, game_id: str) -> Response:
    """Take an open seat.

    Anyone who knows the game's id may. Keep the token: it is your only way back to the seat.
    """
    outcome = call.transact(game_id, Join(call.body.get("name"), call.body.get("seat")))
    seat, token = _seat_and_token(outcome)
    if token is None:
        raise Problem("seat_taken", f"Seat {seat} has changed hands since you joined. Join anew.")
    return _seating(outcome, seat, token, viewer=seat)


@blueprint.operation(
    "updateSeat",
    "PATCH",
    f"{GAME}/seats/<seat:seat>",
    access="token",
    key="any",
    body=requests.SeatChangeSchema,
    examples={"Rename": {"name": "West"}, "Leave it to a bot": {"bot": "heuristic"}},
    answers={200: answers_with("The seat's token, and the game.", answers.SeatingSchema)},
    errors="forbidden stale_version game_finished hand_in_play too_many_changes",
)
def update_seat(call: Call, game_id: str, seat: int) -> Response:
    """Change a seat.

    The host may change any seat, and a seat may rename itself or give itself up. Renaming keeps
    the token. Any change of holder, and `new_token`, revoke it and return the new one.
    """
    changes = {name: call.body[name] for name in Occupant._fields if name in call.body}
    outcome = call.transact(game_id, ChangeSeat(seat, changes, call.body.get("new_token", False)))
    seat, token = _seat_and_token(outcome)
    has_left = outcome.viewer == seat and token is None
    return _seating(outcome, seat, token, viewer=SPECTATOR if has_left else outcome.viewer)


def _seat_and_token(outcome: Outcome) -> tuple[int, str | None]:
    """A repeat never returns a token that was issued later, to someone else."""
    assert outcome.holding is not None
    return outcome.holding.seat, outcome.game.seat_token(*outcome.holding)


def _seating(outcome: Outcome, seat: int, token: str | None, viewer: Viewer) -> Response:
    seating = {"seat": seat, "token": token, "game": outcome.game.view(viewer)}
    return answer(seating, replayed=outcome.replayed)
