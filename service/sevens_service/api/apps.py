"""For apps that keep no state of their own: lists of games, their tokens, and quick match."""

from flask import Response

from sevens_engine import HouseRules, Occupant
from sevens_engine.seating import DROP
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.games import options_in
from sevens_service.api.schemas import examples, requests, responses
from sevens_service.api.seats import join_response
from sevens_service.games.commands import Read
from sevens_service.lobby.creation import NewGame
from sevens_service.lobby.listing import Filter
from sevens_service.lobby.quick_match import Seeker
from sevens_service.problems import Problem, game_not_found

blp = Blueprint(
    "apps", __name__, url_prefix="/v1", description="Run many games with no state of your own."
)


@blp.route("/games")
@blp.accepts("app_key")
@blp.arguments(requests.ListQuerySchema, location="query")
@blp.response(200, responses.GamePageSchema, description="A page of the app's games, newest first.")
async def list_games(query: Json) -> Response:
    """List your app's games.

    Each is as a spectator sees it, with `metadata`, `tag` and each `user_id`. Follow `next_cursor`
    until it is null.
    """
    who = caller()
    wanted = Filter(
        who.creator.app or "", query.get("finished"), query.get("tag"), query.get("user_id")
    )
    limit = query.get("limit", requests.GAMES_IN_A_PAGE)
    page = await who.service.listing.page(wanted, query.get("cursor"), limit)
    views = [game.app_view() for game in page.games]
    return json_response({"games": views, "next_cursor": page.next_cursor})


@blp.route("/games/<game_id>/tokens")
@blp.accepts("app_key")
@blp.response(200, responses.TokensSchema, description="The game's tokens, as they are now.")
@blp.refuses("game_not_found", "not_found", "game_unreadable")
async def get_tokens(game_id: str) -> Response:
    """Get the tokens of one of your app's games.

    With these, a handler that knows only a game's id can act for the host or for any seat.
    """
    who = caller()
    game = (await who.execute(game_id, Read())).game
    if game.app != who.creator.app:
        raise game_not_found()
    seat_tokens = [game.seat_token(seat) for seat in range(game.match.players)]
    return json_response({"host_token": game.host_token(), "seat_tokens": seat_tokens})


@blp.route("/quick-match", methods=["POST"])
@blp.accepts("api_key")
@blp.idempotent(returns_tokens=True)
@blp.arguments(requests.QuickMatchRequestSchema, required=False, examples=examples.QUICK_MATCHES)
@blp.response(200, responses.SeatingSchema, description="Your seat, its token and its view.")
@blp.refuses("forbidden", "seat_taken", "rate_limited")
async def quick_match(body: Json) -> Response:
    """Take a seat with whoever else wants the same game.

    Callers with the same key, `queue` and options fill one game, which is dealt when it is full,
    or else after `start_after_seconds`. To leave the queue, open your seat.
    """
    who = caller()
    if body.get("user_id") and not who.creator.app:
        raise Problem("forbidden", "Only an app may set a `user_id`. Send a key of SEVENS_APPS.")
    patience = body.get("patience_seconds") or max(
        requests.QUICK_MATCH_SECONDS, body.get("turn_seconds") or 0
    )
    wanted = NewGame(
        [Occupant(open=True)] * body.get("players", 4),
        HouseRules(**body.get("rules", {})),
        seed=None,
        dealer=None,
        options=options_in(body | {"auto_deal": True, "patience_seconds": patience}),
        tag=body.get("queue"),
        start_after_seconds=body.get("start_after_seconds") or requests.QUICK_MATCH_SECONDS,
        open_seats=body.get("open_seats") or DROP,
    )
    seeker = Seeker(body.get("name"), body.get("user_id"), who.idempotency_key)
    return join_response(await who.service.quick_match.seat(wanted, who.creator, seeker))
