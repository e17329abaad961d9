"""Seats: take one, rename it, hand it over."""

from flask import Response

from sevens_engine import SPECTATOR, Occupant
from sevens_engine.views import Viewer
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import game_response, json_response
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.schemas import examples, requests, responses
from sevens_service.games.commands import Resign
from sevens_service.games.requests import Outcome
from sevens_service.games.seat_commands import ChangeSeat, Join
from sevens_service.problems import Problem

blp = Blueprint(
    "seats", __name__, url_prefix="/v1/games", description="Seat strangers, and let players leave."
)


@blp.route("/<game_id>/join", methods=["POST"])
@blp.accepts("optional_token")
@blp.idempotent(returns_tokens=True)
@blp.arguments(requests.JoinRequestSchema, required=False, examples=examples.JOINS)
@blp.response(200, responses.SeatingSchema, description="Your seat, its token and its view.")
@blp.refuses(
    "token_required",
    "forbidden",
    "stale_version",
    "game_finished",
    "seat_taken",
    "table_full",
    "too_many_changes",
)
async def join_game(body: Json, game_id: str) -> Response:
    """Take an open seat.

    Anyone who knows the game's id may, unless it is ranked, private, or a quick match that needed
    a key. Keep the token: it is your only way back to the seat. The host may join for a `user_id`,
    which accepts a seat reserved for it, and gets the same seat however often it is sent.
    """
    command = Join(body.get("name"), body.get("seat"), body.get("user_id"))
    return join_response(await caller().execute(game_id, command, body.get("expected_version")))


@blp.route("/<game_id>/seats/<seat:seat>", methods=["PATCH"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.SeatChangeSchema, required=False, examples=examples.SEAT_CHANGES)
@blp.response(200, responses.SeatingSchema, description="The seat's token, and the game.")
@blp.refuses("forbidden", "stale_version", "game_finished", "hand_in_play", "too_many_changes")
async def update_seat(body: Json, game_id: str, seat: int) -> Response:
    """Change a seat.

    The host may change any seat, and a seat may rename itself, step away or give itself up.
    Renaming and `away` keep the token. Any change of holder, and `new_token`, revoke it and return
    the new one. After `patience_deadline`, any seat may mark the seat on turn away: the answer's
    `seat` and `token` are then the caller's own.
    """
    changes = {name: body[name] for name in (*Occupant._fields, "away", "user_id") if name in body}
    command = ChangeSeat(seat, changes, body.get("new_token", False))
    outcome = await caller().execute(game_id, command, body.get("expected_version"))
    granted = _granted_seat(outcome)
    token = None if granted is None else outcome.game.seat_token(granted)
    has_left = isinstance(outcome.viewer, int) and token is None
    viewer = SPECTATOR if has_left else outcome.viewer
    return _seating(outcome, seat if granted is None else granted, token, viewer)


@blp.route("/<game_id>/resign", methods=["POST"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.ResignRequestSchema, required=False, examples=examples.RESIGNATIONS)
@blp.response(200, responses.GameSchema, description="The game after the resignation.")
@blp.refuses("forbidden", "stale_version", "game_finished", "no_hand_in_play")
async def resign(body: Json, game_id: str) -> Response:
    """Resign.

    `heuristic` plays the seat from then on. When only one seat has not resigned, it wins at once.
    """
    command = Resign(body.get("seat"))
    return game_response(await caller().execute(game_id, command, body.get("expected_version")))


def join_response(outcome: Outcome) -> Response:
    """The seat that a join was given, with its token and its view."""
    if (seat := _granted_seat(outcome)) is None:
        raise Problem("seat_taken", "Your seat has changed hands since you joined. Join anew.")
    return _seating(outcome, seat, outcome.game.seat_token(seat), viewer=seat)


def _granted_seat(outcome: Outcome) -> int | None:
    """Where the granted holder sits now. So a repeat never gets the token of a later holder."""
    assert outcome.grant is not None
    return outcome.game.seat_of(outcome.grant)


def _seating(outcome: Outcome, seat: int, token: str | None, viewer: Viewer) -> Response:
    seating = {"seat": seat, "token": token, "game": outcome.game.view(viewer)}
    return json_response(seating, replayed=outcome.replayed)
