"""What has happened: events as pages or as a stream, and the record."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from flask import Response
from marshmallow import ValidationError

from sevens_service.api.call import Call
from sevens_service.api.games import GAME
from sevens_service.api.operation import Resource, answers_with
from sevens_service.api.responses import answer, no_content, to_json
from sevens_service.api.schemas import answers, requests
from sevens_service.api.schemas.fields import QueryWhole
from sevens_service.commands import Look
from sevens_service.events import Event, event_view
from sevens_service.problems import invalid
from sevens_service.transact import Request

blueprint = Resource("events", __name__, description="Follow a game, and keep its record.")

_LAST_EVENT_ID = QueryWhole("The `seq` of the last event received. It overrides `after`.")


@blueprint.operation(
    "listEvents",
    "GET",
    f"{GAME}/events",
    access="token_optional",
    query=requests.EventsQuerySchema,
    answers={200: answers_with("A page of events, oldest first.", answers.EventPageSchema)},
    errors="too_many_waiters",
)
def list_events(call: Call, game_id: str) -> Response:
    """List a game's events.

    Events hold nothing secret, so they need no token. With `wait`, the answer is held until
    there is one past `after`.
    """
    after = call.query.get("after", 0)
    game = call.wait(call.transact(game_id, Look()), lambda game: game.version > after).game
    events = call.service.games.read_log(game, after, call.query.get("limit", requests.PAGE))
    next_after = after + len(events)
    page = [event_view(event) for event in events]
    return answer({"events": page, "next_after": next_after, "has_more": next_after < game.version})


@blueprint.operation(
    "streamEvents",
    "GET",
    f"{GAME}/stream",
    access="token_optional",
    query=requests.StreamQuerySchema,
    headers=(
        {
            "in": "header",
            "name": "Last-Event-ID",
            "description": _LAST_EVENT_ID.metadata["description"],
            "schema": {"type": "string", "pattern": "^[0-9]{1,9}$"},
        },
    ),
    answers={
        200: answers_with("Server-sent events, each an `Event`.", {}, "text/event-stream"),
        204: answers_with("The game is finished, and nothing is left to send."),
    },
    errors="too_many_waiters",
)
def stream_events(call: Call, game_id: str) -> Response:
    """Follow a game's events as they happen.

    Each event's SSE id is its `seq`, so a stream can be resumed on any instance with no gap and
    no repeat. A comment comes every 10 seconds. The stream ends after `game_ended`.
    """
    after = _resume_from(call)
    game = call.transact(game_id, Look()).game
    if game.match.status == "finished" and after >= game.version:
        return no_content()

    room, leave = call.service.waiting_room, ExitStack()
    watch = leave.enter_context(room.place_for(game_id))
    pages = room.follow(Request(game_id, call.token), after, watch)
    # The header asks nginx to pass each event on at once.
    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    response = Response(_server_sent(pages), headers=headers)
    response.call_on_close(leave.close)
    return response


@blueprint.operation(
    "getRecord",
    "GET",
    f"{GAME}/record",
    access="token_optional",
    answers={200: answers_with("The finished hands.", answers.RecordSchema)},
)
def get_record(call: Call, game_id: str) -> Response:
    """Get a game's record.

    It holds the finished hands only, and is enough to replay them with no server:
    `sevens replay FILE` does.
    """
    seen = call.transact(game_id, Look())
    log = call.service.games.read_log(seen.game, 0, seen.game.version)
    return answer(seen.game.record(seen.viewer, log))


def _resume_from(call: Call) -> int:
    last_event_id = call.environ.get("HTTP_LAST_EVENT_ID")
    if last_event_id is None:
        return int(call.query.get("after", 0))
    try:
        return _LAST_EVENT_ID.read(last_event_id)
    except ValidationError:
        raise invalid("Last-Event-ID", "Must be the `seq` of an event.") from None


def _server_sent(pages: Iterable[list[Event]]) -> Iterator[bytes]:
    yield b"retry: 1000\n\n"
    for page in pages:
        sent = (b"id: %d\ndata: %b\n\n" % (event.seq, to_json(event_view(event))) for event in page)
        yield b"".join(sent) or b": still here\n\n"
