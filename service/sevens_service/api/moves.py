"""Moves: what is legal, play, pass, and many at once."""

from flask import Response

from sevens_engine.cards import PASS, Move
from sevens_engine.views import legal_moves_view
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.errors import as_problem
from sevens_service.api.framework.responses import game_response, json_response
from sevens_service.api.framework.results import results_response
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.schemas import examples, requests, responses
from sevens_service.games.commands import MakeMove, ReadAsPlayer
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.live.waiters import TooManyWaiters
from sevens_service.storage import StoreUnavailable

blp = Blueprint("moves", __name__, url_prefix="/v1", description="Play and pass.")

_MOVED = "The game after your move and the bots'."
_MOVE_ERRORS = "forbidden", "stale_version", "game_finished", "no_hand_in_play", "not_your_turn"


@blp.route("/games/<game_id>/legal-moves")
@blp.accepts("token")
@blp.response(200, responses.TurnSchema, description="Your legal moves.")
async def get_legal_moves(game_id: str) -> Response:
    """List your legal moves.

    The host gets those of the seat on turn. A seat that is off turn has none.
    """
    seen = await caller().execute(game_id, ReadAsPlayer())
    match = seen.game.match
    legal_moves = legal_moves_view(match, seen.viewer)
    return json_response({"version": seen.game.version, "turn": match.turn, **legal_moves})


@blp.route("/games/<game_id>/play", methods=["POST"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.WaitQuerySchema, location="query")
@blp.arguments(requests.PlayRequestSchema, examples=examples.PLAYS)
@blp.response(200, responses.GameSchema, description=_MOVED)
@blp.links(200, examples.LINKS_FROM_A_GAME)
@blp.refuses(*_MOVE_ERRORS, "card_not_held", "opening_card_required", "card_not_playable")
async def play_card(query: Json, body: Json, game_id: str) -> Response:
    """Play one card.

    With `wait`, the answer is held until you can act again, or the game is finished.
    """
    return await _move(game_id, body["card"], body, query.get("wait"))


@blp.route("/games/<game_id>/pass", methods=["POST"])
@blp.accepts("token")
@blp.idempotent()
@blp.arguments(requests.WaitQuerySchema, location="query")
@blp.arguments(requests.PassRequestSchema, required=False, examples=examples.PASSES)
@blp.response(200, responses.GameSchema, description=_MOVED)
@blp.links(200, examples.LINKS_FROM_A_GAME)
@blp.refuses(*_MOVE_ERRORS, "must_play")
async def pass_turn(query: Json, body: Json, game_id: str) -> Response:
    """Pass.

    Allowed when `legal_moves.can_pass` is true. `wait` is as for `playCard`.
    """
    return await _move(game_id, PASS, body, query.get("wait"))


@blp.route("/moves", methods=["POST"])
@blp.arguments(requests.BatchSchema, examples=examples.BATCHES)
@blp.response(200, responses.BatchResultsSchema, description="A result for each move, in order.")
async def make_moves(body: Json) -> Response:
    """Make one move in each of many games.

    One refused move does not stop the others. A 409 comes with its game, so a batch that is
    sent again is harmless, and brings you up to date.
    """
    moves = [
        GameRequest(
            each["game_id"], each["token"], MakeMove(each["move"]), each["expected_version"]
        )
        for each in body["moves"]
    ]
    return await results_response(await caller().service.batches.execute(moves), _result_view)


async def _move(game_id: str, move: Move, body: Json, wait: float | None) -> Response:
    who, command = caller(), MakeMove(move, body.get("seat"))
    moved = await who.execute(game_id, command, body.get("expected_version"))
    if not wait:
        return game_response(moved)

    def respond(latest: Outcome) -> Response:
        return json_response(latest.game.view(latest.viewer), replayed=moved.replayed)

    # The move is stored, so a failure of the wait alone must not look like a failure of the move.
    failures = StoreUnavailable, TooManyWaiters
    return await who.respond_when(_is_ready, moved, wait, respond, ignoring=failures)


def _is_ready(latest: Outcome) -> bool:
    return latest.game.is_ready_for(latest.viewer)


def _result_view(result: Outcome | Failure) -> Json:
    if not isinstance(result, Outcome):
        return {"game": None, "error": as_problem(result).view()}
    error = result.refusal.view() if result.refusal else None
    return {"game": result.game.view(result.viewer), "error": error}
