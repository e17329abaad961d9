"""Games: create, look, deal, rematch, delete."""

from flask import Response

from sevens_engine import HouseRules, Occupant
from sevens_service.api.call import Call
from sevens_service.api.operation import Json, Resource, answers_with
from sevens_service.api.responses import answer, no_content
from sevens_service.api.schemas import answers, requests
from sevens_service.commands import Deal, Look, LookAsHost, LookAsSeat
from sevens_service.game import Options
from sevens_service.lobby import Creator, Setup

blueprint = Resource("games", __name__, description="Create a game, look at it, and deal.")

GAME = "/v1/games/<game_id>"


def links_to(*operation_ids: str, game_id: str) -> Json:
    """OpenAPI links, which tell tools where in an answer the game's id is."""
    parameters = {"game_id": f"$response.body#{game_id}"}
    return {each: {"operationId": each, "parameters": parameters} for each in operation_ids}


def play_links(game: str = "") -> Json:
    """The links from an answer that holds a game to what a player does next."""
    return links_to("getLegalMoves", "deal", "playCard", "passTurn", game_id=f"{game}/id")


@blueprint.operation(
    "createGame",
    "POST",
    "/v1/games",
    access="api_key",
    key="secret",
    body=requests.NewGameSchema,
    examples={
        "Four seats, all yours": {"players": 4},
        "You against bots": {
            "seats": [{"name": "North"}, {"bot": "heuristic"}, {"bot": "expert"}],
            "auto_deal": True,
        },
        "A match for strangers": {
            "seats": [{"open": True}, {"open": True}],
            "rules": {"hands_to_win": 3},
            "turn_seconds": 30,
        },
    },
    answers={
        201: answers_with(
            "The new game as the host sees it, and its tokens.",
            answers.CreatedGameSchema,
            headers={"Location": "Location"},
            links=play_links("/game")
            | links_to(
                *("getGame", "listEvents", "getRecord", "streamEvents"),
                *("joinGame", "updateSeat", "rematch", "deleteGame"),
                game_id="/game/id",
            ),
        )
    },
    errors="rate_limited game_unreadable",
)
def create_game(call: Call) -> Response:
    """Create a game.

    Every field is optional, and so is the body. Keep the tokens: they are shown only here.
    """
    body = call.body
    seats = body.get("seats") or [{}] * body.get("players", 4)
    options = Options(
        body.get("auto_deal", False),
        body.get("auto_pass", False),
        body.get("turn_seconds"),
        body.get("metadata", {}),
    )
    rules = HouseRules(**body.get("rules", {}))
    occupants = [Occupant(**seat) for seat in seats]
    setup = Setup(occupants, rules, body.get("seed"), body.get("dealer"), options)
    outcome = call.service.lobby.create(setup, Creator(call.api_key, call.address()), call.key)

    game = outcome.game
    created = {
        "game": game.view(outcome.viewer),
        "host_token": game.host_token(),
        "seat_tokens": [game.seat_token(seat, generation=0) for seat in range(len(seats))],
    }
    response = answer(created, 201, replayed=outcome.replayed)
    response.headers["Location"] = f"/v1/games/{game.id}"
    return response


@blueprint.operation(
    "getGame",
    "GET",
    GAME,
    access="token_optional",
    query=requests.GameQuerySchema,
    answers={200: answers_with("The game as you see it.", answers.GameSchema, links=play_links())},
    errors="token_required forbidden too_many_waiters",
)
def get_game(call: Call, game_id: str) -> Response:
    """Look at a game.

    With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    """
    as_seat, after = call.query.get("as_seat"), call.query.get("after")
    seen = call.transact(game_id, Look() if as_seat is None else LookAsSeat(as_seat))
    viewer = seen.viewer if as_seat is None else as_seat
    seen = call.wait(
        seen, lambda game: game.is_ready_for(viewer) if after is None else game.version > after
    )
    return answer(seen.game.view(viewer))


@blueprint.operation(
    "deleteGame",
    "DELETE",
    GAME,
    access="token",
    answers={204: answers_with("The game is gone.")},
    errors="forbidden",
)
def delete_game(call: Call, game_id: str) -> Response:
    """Delete a game.

    For the host. Its events and its record go with it. A game left alone expires by itself.
    """
    call.transact(game_id, LookAsHost())
    call.service.games.store.delete(game_id)
    return no_content()


@blueprint.operation(
    "deal",
    "POST",
    f"{GAME}/deal",
    access="token",
    key="any",
    body=requests.DealRequestSchema,
    examples={"Shuffle and deal": {}},
    answers={200: answers_with("The game after the deal.", answers.GameSchema, links=play_links())},
    errors="forbidden stale_version game_finished hand_in_play seats_open misdeal",
)
def deal(call: Call, game_id: str) -> Response:
    """Deal the next hand.

    The host or any seat may deal. When seats race to, `hand_in_play` is harmless.
    """
    outcome = call.transact(game_id, Deal(call.body.get("hands")))
    return answer(outcome.game.view(outcome.viewer), replayed=outcome.replayed)


@blueprint.operation(
    "rematch",
    "POST",
    f"{GAME}/rematch",
    access="token",
    answers={200: answers_with("The next game, and your token for it.", answers.RematchSchema)},
    errors="game_not_finished seat_taken rate_limited",
)
def rematch(call: Call, game_id: str) -> Response:
    """Call a rematch.

    Makes one new game with the same seats and options, a new random seed and the next dealer.
    The host and each seat, calling first or later, get their own token for that same game.
    """
    token, outcome = call.service.lobby.rematch(game_id, call.token)
    return answer({"token": token, "game": outcome.game.view(outcome.viewer)})
