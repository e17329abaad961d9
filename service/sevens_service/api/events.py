"""What has happened: events as pages or as a stream, and the record."""

from contextlib import aclosing, suppress

from flask import Response, request
from marshmallow import ValidationError

from sevens_engine.events import Event, event_view
from sevens_service import limits
from sevens_service.api.framework.context import Caller, caller
from sevens_service.api.framework.deferred import DeferredResponse, Parts
from sevens_service.api.framework.responses import (
    CompleteResponse,
    json_response,
    no_content,
    to_json,
)
from sevens_service.api.framework.smorest import Blueprint, Json
from sevens_service.api.schemas import requests, responses
from sevens_service.api.schemas.fields import QueryWhole
from sevens_service.live.waiters import TooManyWaiters
from sevens_service.problems import Problem, invalid
from sevens_service.scheduling import CallerGone
from sevens_service.storage import StoreError, StoreUnavailable

blp = Blueprint(
    "events", __name__, url_prefix="/v1/games", description="Follow a game, and keep its record."
)

_LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The `seq` of the last event received. It overrides `after`.",
    "schema": {"type": "string", "pattern": r"^[0-9]{1,9}(\.0+)?$"},
}


@blp.route("/<game_id>/events")
@blp.accepts("optional_token", "optional_key")
@blp.arguments(requests.EventsQuerySchema, location="query")
@blp.response(200, responses.EventPageSchema, description="A page of events, oldest first.")
@blp.refuses("token_required", "too_many_waiters")
def list_events(query: Json, game_id: str) -> Response:
    """List a game's events.

    Events hold nothing secret, so only a private game needs a token. With `wait`, the answer is
    held until there is one past `after`.
    """
    after, limit = query.get("after", 0), query.get("limit", requests.PAGE)
    return DeferredResponse(_page(caller(), game_id, after, limit, query.get("wait")))


@blp.route("/<game_id>/stream")
@blp.accepts("optional_token", "optional_key")
@blp.doc(parameters=[_LAST_EVENT_ID, {"in": "query", "schema": requests.StreamQuerySchema}])
@blp.arguments(requests.StreamQuerySchema, location="query")
@blp.response(
    200, {}, content_type="text/event-stream", description="Server-sent events, each an `Event`."
)
@blp.alt_response(204, description="The game is finished, and nothing is left to send.")
@blp.refuses("token_required", "too_many_waiters")
def stream_events(query: Json, game_id: str) -> Response:
    """Follow a game's events as they happen.

    Each event's SSE id is its `seq`, so a stream can be resumed on any instance with no gap and
    no repeat. A comment comes every 10 seconds. The stream ends after `game_ended`.

    To try it, use curl, since a documentation page cannot show an answer that is still arriving:
    `curl -N localhost:8000/v1/games/GAME_ID/stream`.
    """
    is_event_source = "text/event-stream" in request.environ.get("HTTP_ACCEPT", "")
    return DeferredResponse(_stream(caller(), game_id, _resume_from(query), is_event_source))


@blp.route("/<game_id>/record")
@blp.accepts("optional_token", "optional_key")
@blp.response(200, responses.RecordSchema, description="The finished hands.")
@blp.refuses("token_required")
async def get_record(game_id: str) -> Response:
    """Get a game's record.

    It holds the finished hands only, and is enough to replay them with no server:
    `sevens replay FILE` does.
    """
    seen = await caller().watch(game_id)
    return json_response(await caller().service.records.record(seen.game, seen.viewer))


def _resume_from(query: Json) -> int:
    last_event_id = request.environ.get("HTTP_LAST_EVENT_ID")
    if last_event_id is None:
        return int(query.get("after", 0))
    try:
        return QueryWhole("").read(last_event_id)
    except ValidationError:
        raise invalid("Last-Event-ID", "Must be the `seq` of an event.") from None


async def _page(who: Caller, game_id: str, after: int, limit: int, wait: float | None) -> Parts:
    """A page of events, in parts, each of which is made once the caller has read the last."""
    seen = await who.watch(game_id)
    if wait and seen.game.version <= after:
        seen = await who.service.waiters.long_poll(
            who.token, seen, lambda latest: latest.game.version > after, wait
        )
    game, end = seen.game, max(after, min(after + limit, seen.game.version))

    async def next_part() -> bytes:
        nonlocal after
        count = min(end - after, limits.EVENTS_PER_MESSAGE)
        events = await who.service.repository.read_log(game, after, count)
        after += count
        return to_json([*map(event_view, events)])[1:-1]

    def ending() -> bytes:
        return b'],"next_after":%d,"has_more":%b}' % (after, to_json(after < game.version))

    opening, first = b'{"events":[', await next_part()
    if after == end:
        yield CompleteResponse([opening + first + ending()], content_type="application/json")
        return
    yield CompleteResponse([opening], content_type="application/json")
    yield first
    del first  # It would be held for as long as the caller takes to read the rest.
    with suppress(Problem, StoreError, CallerGone):  # The request for the next page is told why.
        while after < end:
            yield b"," + await next_part()
    yield ending()


async def _stream(who: Caller, game_id: str, after: int, is_event_source: bool) -> Parts:
    # The header asks nginx to pass each event on at once.
    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    opening = CompleteResponse([b"retry: 1000\n\n"], headers=headers)
    waiters = who.service.waiters
    try:
        seen = await who.watch(game_id)
        if seen.game.match.status == "finished" and after >= seen.game.version:
            yield no_content()
            return
        with waiters.follow(who.token, seen) as waiter:
            yield opening
            async with aclosing(waiters.stream(waiter, after)) as pages:
                async for page in pages:
                    yield b"".join(map(_server_sent, page)) or b": still here\n\n"
    except (StoreUnavailable, TooManyWaiters):
        if not is_event_source:
            raise
        yield opening  # A browser connects again after a stream that ends, but never after a 503.


def _server_sent(event: Event) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (event.seq, to_json(event_view(event)))
