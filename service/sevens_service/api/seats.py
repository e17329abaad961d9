"""Seats: take one, rename it, hand it over."""

from flask import Response

from sevens_engine import SPECTATOR, Occupant
from sevens_engine.views import Viewer
from sevens_service.api.context import caller
from sevens_service.api.responses import json_response
from sevens_service.api.schemas import examples, requests, responses
from sevens_service.api.smorest import Blueprint, Json
from sevens_service.games.commands import ChangeSeat, Join
from sevens_service.games.requests import Outcome
from sevens_service.problems import Problem

blp = Blueprint(
    "seats", __name__, url_prefix="/v1/games", description="Seat strangers, and let players leave."
)


@blp.route("/<game_id>/join", methods=["POST"])
@blp.accepts("optional_token")
@blp.idempotent(returns_tokens=True)
@blp.arguments(requests.JoinRequestSchema, required=False, examples=examples.JOINS)
@blp.response(200, responses.SeatingSchema, description="Your seat, its token and its view.")
@blp.refuses("stale_version", "game_finished", "seat_taken", "table_full", "too_many_changes")
async def join_game(body: Json, game_id: str) -> Response:
    """Take an open seat.

    Anyone who knows the game's id may. Keep the token: it is your only way back to the seat.
    """
    command = Join(body.get("name"), body.get("seat"))
    outcome = await caller().execute(game_id, command, body.get("expected_version"))
    seat, token = _seat_and_token(outcome)
    if token is None:
        raise Problem("seat_taken", f"Seat {seat} has changed hands since you joined. Join anew.")
    return _seating(outcome, seat, token, viewer=seat)


@blp.route("/<game_id>/seats/<seat:seat>", methods=["PATCH"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.SeatChangeSchema, required=False, examples=examples.SEAT_CHANGES)
@blp.response(200, responses.SeatingSchema, description="The seat's token, and the game.")
@blp.refuses("forbidden", "stale_version", "game_finished", "hand_in_play", "too_many_changes")
async def update_seat(body: Json, game_id: str, seat: int) -> Response:
    """Change a seat.

    The host may change any seat, and a seat may rename itself or give itself up. Renaming keeps
    the token. Any change of holder, and `new_token`, revoke it and return the new one.
    """
    changes = {name: body[name] for name in Occupant._fields if name in body}
    command = ChangeSeat(seat, changes, body.get("new_token", False))
    outcome = await caller().execute(game_id, command, body.get("expected_version"))
    seat, token = _seat_and_token(outcome)
    has_left = outcome.viewer == seat and token is None
    return _seating(outcome, seat, token, viewer=SPECTATOR if has_left else outcome.viewer)


def _seat_and_token(outcome: Outcome) -> tuple[int, str | None]:
    """The granted seat and its token. A repeat never gets the token of a later holder."""
    assert outcome.grant is not None
    return outcome.grant.seat, outcome.game.seat_token(outcome.grant)


def _seating(outcome: Outcome, seat: int, token: str | None, viewer: Viewer) -> Response:
    seating = {"seat": seat, "token": token, "game": outcome.game.view(viewer)}
    return json_response(seating, replayed=outcome.replayed)
