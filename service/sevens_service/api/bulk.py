"""Bulk requests: create many games, or get many records."""

from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

from flask import Response
from msgspec import Raw

from sevens_engine.shapes import Record
from sevens_service.api.framework.context import caller
from sevens_service.api.framework.errors import as_problem, raise_if_store_failed
from sevens_service.api.framework.parsing import validate
from sevens_service.api.framework.responses import json_response, to_json
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.games import created_view, new_game
from sevens_service.api.schemas import examples, positions, requests
from sevens_service.games.cpu_budget import Meter, in_slices
from sevens_service.games.requests import Failure, Outcome
from sevens_service.lobby.bulk import BulkCreation, read_records
from sevens_service.lobby.creation import NewGame
from sevens_service.problems import Problem

T = TypeVar("T")

blp = Blueprint("bulk", __name__, url_prefix="/v1/bulk", description="Many games in one request.")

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
    who = caller()

    async def respond(meter: Meter) -> Response:
        wanted = [_wanted(entry) async for entry in in_slices(body["games"])]
        creation = BulkCreation(who.service.games, who.service.creation, who.creator, meter)
        results = await creation.run(wanted, who.idempotency_key)
        repeats = [result.replayed for result in results if isinstance(result, Outcome)]
        return await _results(results, _creation_view, replayed=any(repeats) and all(repeats))

    return await _metered(respond)


@blp.route("/records", methods=["POST"])
@blp.arguments(positions.BulkRecordsSchema, examples=examples.BULK_RECORDS)
@blp.response(200, positions.RecordResultsSchema, description="A result for each game, in order.")
@blp.refuses("rate_limited")
async def get_records(body: Json) -> Response:
    """Get many games' records.

    Each is as a spectator sees it. A game that is missing does not stop the others.
    """

    async def respond(meter: Meter) -> Response:
        results = await read_records(caller().service.games, body["game_ids"], meter)
        return await _results(results, _record_view)

    return await _metered(respond)


def _metered(respond: Callable[[Meter], Coroutine[Any, Any, Response]]) -> Awaitable[Response]:
    service = caller().service
    meter = Meter(service.cpu_budget, service.settings.timeouts.batch_cpu)
    meter.check()
    return meter.run(respond(meter))


def _wanted(entry: object) -> NewGame | Problem:
    try:
        return new_game(validate(_NEW_GAME, entry))
    except Problem as problem:
        return problem


async def _results(
    results: Sequence[T], view: Callable[[T], Json], *, replayed: bool = False
) -> Response:
    raise_if_store_failed(results)
    encoded = [Raw(to_json(view(result))) async for result in in_slices(results)]
    return json_response({"results": encoded}, replayed=replayed)


def _creation_view(result: Outcome | Failure) -> Json:
    if isinstance(result, Outcome):
        return created_view(result.game) | {"error": None}
    return _NOT_CREATED | {"error": as_problem(result).view()}


def _record_view(result: Record | Failure) -> Json:
    if isinstance(result, Exception):
        return {"record": None, "error": as_problem(result).view()}
    return {"record": result, "error": None}
