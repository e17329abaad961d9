"""What outlasts an app's games: results, totals and leaderboards, and the erasure of a user."""

from typing import TYPE_CHECKING

from flask import Response

from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response, no_content
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.schemas import history
from sevens_service.games.tokens import is_game_id
from sevens_service.history.queries import LeaderboardQuery, ResultsQuery
from sevens_service.problems import Problem

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive

blp = Blueprint(
    "results", __name__, url_prefix="/v1", description="What outlasts your app's games."
)


@blp.route("/results")
@blp.accepts("app_key")
@blp.arguments(history.ResultsQuerySchema, location="query")
@blp.response(200, history.ResultPageSchema, description="A page of the app's results.")
@blp.refuses("no_archive")
async def list_results(query: Json) -> Response:
    """List your app's results.

    Follow `next_cursor` until it is null. To catch up with no webhook, send the last `seq` that
    you have as `after`.
    """
    results, cursor = await _archive().results(_app(), ResultsQuery(**query))
    return json_response({"results": results, "next_cursor": cursor})


@blp.route("/results/<game_id>")
@blp.accepts("app_key")
@blp.response(200, history.ArchivedGameSchema, description="The game's result and its record.")
@blp.refuses("game_not_found", "not_found", "no_archive")
async def get_result(game_id: str) -> Response:
    """Get the result and the record of one of your app's games.

    They are there within 2 seconds of the game's end, and stay when it expires or is deleted.
    """
    archive = _archive()
    if is_game_id(game_id) and (found := await archive.result_and_record(_app(), game_id)):
        return json_response(found)
    raise Problem("game_not_found", "Your app has no result with this id. It may be yet to come.")


@blp.route("/stats")
@blp.accepts("app_key")
@blp.arguments(history.StatsQuerySchema, location="query")
@blp.response(200, history.StatsSchema, description="The totals, or zeros for an unknown user.")
@blp.refuses("no_archive")
async def get_stats(query: Json) -> Response:
    """Get a user's totals.

    They count all of your app's results, in any leaderboard or none.
    """
    return json_response(await _archive().stats(_app(), query["user_id"]))


@blp.route("/leaderboard")
@blp.accepts("app_key")
@blp.arguments(history.LeaderboardQuerySchema, location="query")
@blp.response(200, history.LeaderboardPageSchema, description="A page of entries, best first.")
@blp.refuses("no_archive")
async def get_leaderboard(query: Json) -> Response:
    """Get one of your app's leaderboards.

    A game counts in the one that its option `leaderboard` names. One with no games is empty.
    """
    entries, cursor = await _archive().leaderboard(_app(), LeaderboardQuery(**query))
    return json_response({"entries": entries, "next_cursor": cursor})


@blp.route("/erasures", methods=["POST"])
@blp.accepts("app_key")
@blp.arguments(history.ErasureRequestSchema, examples={"A user": {"value": {"user_id": "u17"}}})
@blp.response(204, description="The user is erased, or was never known.")
async def erase_user(body: Json) -> Response:
    """Erase one of your app's users.

    Their id and their names leave every game, event, result and leaderboard. It is safe to repeat.
    """
    await caller().service.erasure.erase(_app(), body["user_id"])
    return no_content()


def _app() -> str:
    return caller().creator.app or ""


def _archive() -> "Archive":
    if archive := caller().service.archive:
        return archive
    raise Problem("no_archive", "This server keeps no results. Set its SEVENS_ARCHIVE_URL.")
