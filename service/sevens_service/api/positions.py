"""Positions: forks and hints."""

from flask import Response

from sevens_engine.cards import name
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.games import created_response, occupants
from sevens_service.api.schemas import examples, positions, responses
from sevens_service.games.commands import ReadAsHost, ReadForHint
from sevens_service.games.hints import hint
from sevens_service.games.requests import GameRequest
from sevens_service.lobby.forks import NewFork

blp = Blueprint(
    "positions", __name__, url_prefix="/v1/games", description="Ask what if, and what to play."
)


@blp.route("/<game_id>/fork", methods=["POST"])
@blp.accepts("token", "api_key")
@blp.idempotent(returns_tokens=True)
@blp.arguments(positions.ForkRequestSchema, required=False, examples=examples.FORKS)
@blp.response(
    201,
    responses.CreatedGameSchema,
    description="The fork as the host sees it, and its tokens.",
    headers={"Location": "Location"},
)
@blp.links(201, examples.LINKS_FROM_CREATION)
@blp.refuses("forbidden", "rate_limited")
async def fork_game(body: Json, game_id: str) -> Response:
    """Fork a game.

    For the host. Makes a new game as this one was at a version, with a new seed and new tokens.
    It holds the original's cards, so a fork of an unfinished game is private by default.
    """
    who = caller()
    seen = await who.service.handler.execute(GameRequest(game_id, who.token, ReadAsHost()))
    wanted = NewFork(
        body.get("at_version"), occupants(body.get("seats") or []), body.get("private")
    )
    forked = await who.service.forks.fork(seen.game, wanted, who.creator, who.idempotency_key)
    return created_response(forked)


@blp.route("/<game_id>/hint")
@blp.accepts("token")
@blp.arguments(positions.HintQuerySchema, location="query")
@blp.response(200, positions.HintSchema, description="The bot's move.")
@blp.refuses("forbidden", "no_hand_in_play", "not_your_turn")
async def get_hint(query: Json, game_id: str) -> Response:
    """Ask a bot what it would play.

    For the seat on turn, and the host. The bot sees only what that seat sees, and nothing changes.
    """
    who = caller()
    seen = await who.execute(game_id, ReadForHint())
    move = await hint(who.service.scheduler, seen.game, seen.viewer, query.get("bot", "expert"))
    return json_response({"version": seen.game.version, "move": name(move)})
