"""Moves: what is legal, play, pass, and many at once."""

from flask import Response
from msgspec import Raw

from sevens_engine.cards import PASS, Move
from sevens_engine.views import legal_moves_view
from sevens_service.api.call import Call
from sevens_service.api.games import GAME, play_links
from sevens_service.api.operation import Json, Resource, answers_with
from sevens_service.api.responses import answer, to_json
from sevens_service.api.schemas import answers, requests
from sevens_service.commands import LookAsPlayer, MakeMove
from sevens_service.problems import Problem
from sevens_service.transact import Outcome, Request

blueprint = Resource("moves", __name__, description="Play and pass.")

_AFTER_A_MOVE = {
    200: answers_with(
        "The game after your move and the bots'.", answers.GameSchema, links=play_links()
    )
}
_MOVE_ERRORS = "forbidden stale_version game_finished no_hand_in_play not_your_turn"


@blueprint.operation(
    "getLegalMoves",
    "GET",
    f"{GAME}/legal-moves",
    access="token",
    answers={200: answers_with("Your legal moves.", answers.TurnSchema)},
)
def get_legal_moves(call: Call, game_id: str) -> Response:
    """List your legal moves.

    The host gets those of the seat on turn. A seat that is off turn has none.
    """
    seen = call.transact(game_id, LookAsPlayer())
    match = seen.game.match
    legal_moves = legal_moves_view(match, seen.viewer)
    return answer({"version": seen.game.version, "turn": match.turn, **legal_moves})


@blueprint.operation(
    "playCard",
    "POST",
    f"{GAME}/play",
    access="token",
    key="any",
    query=requests.WaitQuerySchema,
    body=requests.PlayRequestSchema,
    examples={"Open the hand": {"card": "7D"}},
    answers=_AFTER_A_MOVE,
    errors=f"{_MOVE_ERRORS} card_not_held opening_card_required card_not_playable",
)
def play_card(call: Call, game_id: str) -> Response:
    """Play one card.

    With `wait`, the answer is held until you can act again, or the game is finished.
    """
    return _move(call, game_id, call.body["card"])


@blueprint.operation(
    "passTurn",
    "POST",
    f"{GAME}/pass",
    access="token",
    key="any",
    query=requests.WaitQuerySchema,
    body=requests.PassRequestSchema,
    examples={"Pass": {}},
    answers=_AFTER_A_MOVE,
    errors=f"{_MOVE_ERRORS} must_play",
)
def pass_turn(call: Call, game_id: str) -> Response:
    """Pass.

    Allowed when `legal_moves.can_pass` is true. `wait` is as for `playCard`.
    """
    return _move(call, game_id, PASS)


@blueprint.operation(
    "makeMoves",
    "POST",
    "/v1/moves",
    access="anyone",
    body=requests.BatchSchema,
    examples={
        "Open one game": {
            "moves": [
                {"game_id": "the id", "token": "its token", "move": "7D", "expected_version": 1}
            ]
        }
    },
    answers={200: answers_with("A result for each move, in order.", answers.BatchResultsSchema)},
)
def make_moves(call: Call) -> Response:
    """Make one move in each of many games.

    One refused move does not stop the others. A 409 comes with its game, so a batch that is
    sent again is harmless, and brings you up to date.
    """
    results = call.service.games.transact_many(
        [
            Request(
                each["game_id"], each["token"], MakeMove(each["move"]), each["expected_version"]
            )
            for each in call.body["moves"]
        ]
    )
    if results and all(_is_outage(result) for result in results):
        raise results[0]  # type: ignore[misc]
    # Each view is encoded as it is made, while it is still in the processor's cache.
    return answer({"results": [Raw(to_json(_result_view(result))) for result in results]})


def _move(call: Call, game_id: str, move: Move) -> Response:
    moved = seen = call.transact(game_id, MakeMove(move, call.body.get("seat")))
    try:
        seen = call.wait(moved, lambda game: game.is_ready_for(moved.viewer))
    except Problem as problem:
        # The move is stored, so trouble with the wait alone must not look like its failure.
        if problem.status != 503:
            raise
    return answer(seen.game.view(moved.viewer), replayed=moved.replayed)


def _is_outage(result: Outcome | Problem) -> bool:
    return isinstance(result, Problem) and result.status == 503


def _result_view(result: Outcome | Problem) -> Json:
    if isinstance(result, Problem):
        return {"game": None, "error": result.view()}
    error = result.refusal.view() if result.refusal else None
    return {"game": result.game.view(result.viewer), "error": error}
