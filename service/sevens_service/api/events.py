"""What has happened: events as pages or as a stream, and the record."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from flask import Response, request
from marshmallow import ValidationError

from sevens_engine.events import Event, event_view
from sevens_service.api.context import caller
from sevens_service.api.responses import json_response, no_content, to_json
from sevens_service.api.schemas import requests, responses
from sevens_service.api.schemas.fields import QueryWhole
from sevens_service.api.smorest import Blueprint, Json
from sevens_service.games.commands import Read
from sevens_service.games.repository import GameRequest
from sevens_service.problems import invalid

blp = Blueprint(
    "events", __name__, url_prefix="/v1/games", description="Follow a game, and keep its record."
)

_LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The `seq` of the last event received. It overrides `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{1,9}$"},
}


@blp.route("/<game_id>/events")
@blp.accepts("optional_token")
@blp.arguments(requests.EventsQuerySchema, location="query")
@blp.response(200, responses.EventPageSchema, description="A page of events, oldest first.")
@blp.refuses("too_many_waiters")
def list_events(query: Json, game_id: str) -> Response:
    """List a game's events.

    Events hold nothing secret, so they need no token. With `wait`, the answer is held until
    there is one past `after`.
    """
    after = query.get("after", 0)
    seen = caller().execute(game_id, Read())
    game = caller().wait(seen, lambda game: game.version > after, query.get("wait")).game
    events = caller().service.games.read_log(game, after, query.get("limit", requests.PAGE))
    next_after = after + len(events)
    page = [event_view(event) for event in events]
    return json_response(
        {"events": page, "next_after": next_after, "has_more": next_after < game.version}
    )


@blp.route("/<game_id>/stream")
@blp.accepts("optional_token")
@blp.doc(parameters=[_LAST_EVENT_ID, {"in": "query", "schema": requests.StreamQuerySchema}])
@blp.arguments(requests.StreamQuerySchema, location="query")
@blp.response(
    200, {}, content_type="text/event-stream", description="Server-sent events, each an `Event`."
)
@blp.alt_response(204, description="The game is finished, and nothing is left to send.")
@blp.refuses("too_many_waiters")
def stream_events(query: Json, game_id: str) -> Response:
    """Follow a game's events as they happen.

    Each event's SSE id is its `seq`, so a stream can be resumed on any instance with no gap and
    no repeat. A comment comes every 10 seconds. The stream ends after `game_ended`.
    """
    after = _resume_from(query)
    game = caller().execute(game_id, Read()).game
    if game.match.status == "finished" and after >= game.version:
        return no_content()

    waiters, leave = caller().service.waiters, ExitStack()
    watch = leave.enter_context(waiters.place_for(game_id))
    pages = waiters.follow(GameRequest(game_id, caller().token), after, watch)
    # The header asks nginx to pass each event on at once.
    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    response = Response(_server_sent(pages), headers=headers)
    response.call_on_close(leave.close)
    return response


@blp.route("/<game_id>/record")
@blp.accepts("optional_token")
@blp.response(200, responses.RecordSchema, description="The finished hands.")
def get_record(game_id: str) -> Response:
    """Get a game's record.

    It holds the finished hands only, and is enough to replay them with no server:
    `sevens replay FILE` does.
    """
    seen = caller().execute(game_id, Read())
    log = caller().service.games.read_log(seen.game, 0, seen.game.version)
    return json_response(seen.game.record(seen.viewer, log, seen.game.id))


def _resume_from(query: Json) -> int:
    last_event_id = request.environ.get("HTTP_LAST_EVENT_ID")
    if last_event_id is None:
        return int(query.get("after", 0))
    try:
        return QueryWhole("").read(last_event_id)
    except ValidationError:
        raise invalid("Last-Event-ID", "Must be the `seq` of an event.") from None


def _server_sent(pages: Iterable[list[Event]]) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    for page in pages:
        sent = (b"id: %d\ndata: %b\n\n" % (event.seq, to_json(event_view(event))) for event in page)
        yield b"".join(sent) or b": still here\n\n"
