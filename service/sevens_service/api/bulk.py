"""Bulk requests: create many games, or get many records."""

import asyncio

from flask import Response
from msgspec import Raw

from sevens_engine import SPECTATOR
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.errors import as_problem
from sevens_service.api.framework.parsing import validate
from sevens_service.api.framework.responses import to_json
from sevens_service.api.framework.results import results_response
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.games import created_view, new_game
from sevens_service.api.schemas import examples, positions, requests
from sevens_service.games.commands import Watch
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.lobby.creation import NewGame
from sevens_service.problems import Problem
from sevens_service.storage import GameDamaged, GameTooNew

blp = Blueprint("bulk", __name__, url_prefix="/v1/bulk", description="Many games in one request.")

RECORDS_AT_ONCE = 16
"""So many share a round trip for their logs."""

_NEW_GAME = requests.NewGameSchema()
_NOT_CREATED = {"game": None, "host_token": None, "seat_tokens": None}


@blp.route("/games", methods=["POST"])
@blp.accepts("api_key")
@blp.idempotent(returns_tokens=True)
@blp.arguments(positions.BulkGamesSchema, examples=examples.BULK_GAMES)
@blp.response(200, positions.CreationResultsSchema, description="A result for each game, in order.")
@blp.refuses("rate_limited")
async def create_games(body: Json) -> Response:
    """Create many games.

    Each succeeds or fails alone, and counts against the rate limit. A repeat with the same
    `Idempotency-Key` returns those that were made, and tries the rest again.
    """
    who, wanted = caller(), []
    for entry in body["games"]:
        await who.service.scheduler.give_way()
        wanted.append(_wanted(entry))
    results = await who.service.bulk_creation.create(wanted, who.creator, who.idempotency_key)
    repeats = [result.replayed for result in results if isinstance(result, Outcome)]
    return await results_response(results, _creation_view, replayed=any(repeats) and all(repeats))


@blp.route("/records", methods=["POST"])
@blp.accepts("optional_key")
@blp.arguments(positions.BulkRecordsSchema, examples=examples.BULK_RECORDS)
@blp.response(200, positions.RecordResultsSchema, description="A result for each game, in order.")
@blp.refuses("rate_limited")
async def get_records(body: Json) -> Response:
    """Get many games' records.

    Each is as a spectator sees it. A game that is missing does not stop the others.
    """
    watch = Watch(caller().creator.app)
    reads = [GameRequest(game_id, None, watch) for game_id in body["game_ids"]]
    games = await caller().service.batches.execute(reads)
    results: list[Raw | Failure] = []
    for start in range(0, len(games), RECORDS_AT_ONCE):
        results += await asyncio.gather(*map(_record, games[start : start + RECORDS_AT_ONCE]))
    return await results_response(results, _record_view)


async def _record(seen: Outcome | Failure) -> Raw | Failure:
    service = caller().service
    if not isinstance(seen, Outcome):
        return seen
    try:
        await service.batches.next_entry()
        return Raw(to_json(await service.records.record(seen.game, SPECTATOR)))
    except (Problem, GameDamaged, GameTooNew) as failure:
        return failure


def _wanted(entry: object) -> NewGame | Problem:
    try:
        return new_game(validate(_NEW_GAME, entry))
    except Problem as problem:
        return problem


def _creation_view(result: Outcome | Failure) -> Json:
    if isinstance(result, Outcome):
        return created_view(result.game) | {"error": None}
    return _NOT_CREATED | {"error": as_problem(result).view()}


def _record_view(result: Raw | Failure) -> Json:
    if isinstance(result, Exception):
        return {"record": None, "error": as_problem(result).view()}
    return {"record": result, "error": None}
