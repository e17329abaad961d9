# Generated from aio/batch.py by scripts/generate. Do not edit.
"""Batches: one move in each of many games, in one request."""

from collections.abc import Sequence

from sevens_client import errors
from sevens_client.compat import sleep
from sevens_client.errors import SevensError
from sevens_client.generated.api.events import list_events
from sevens_client.generated.api.moves import make_moves
from sevens_client.generated.models import Batch, BatchMove
from sevens_client.generated.shapes import BatchResults, EventPage
from sevens_client.generated.sync.connection import Connection
from sevens_client.shapes import MoveResult

BATCH_SIZE = 500
"""The most moves that a server takes in one request."""


def send_batch(connection: Connection, moves: Sequence[BatchMove]) -> list[MoveResult]:
    """A result for each move. Those that fail with a retryable error are sent again."""
    results: dict[int, MoveResult] = {}
    pending = dict(enumerate(moves))
    backoff = connection.backoff()
    while pending:
        request = make_moves._get_kwargs(body=Batch(list(pending.values())))
        try:
            answer: BatchResults = connection.send_once(request)
        except SevensError as failure:
            sleep(backoff.delay_after(failure))
            continue

        retryable = None
        for (place, move), result in zip(list(pending.items()), answer["results"], strict=True):
            error = errors.from_problem(result["error"]) if result["error"] else None
            if error and backoff.allows(error):
                retryable = error
                continue
            may_be_repeat = backoff.failures and error and error.code == "stale_version"
            if may_be_repeat and _was_applied(connection, move):
                error = None
            results[place] = MoveResult(result["game"], error)
            del pending[place]
        if retryable:
            sleep(backoff.delay_after(retryable))
    return [results[place] for place in range(len(moves))]


def _was_applied(connection: Connection, move: BatchMove) -> bool:
    """Whether the events show that an earlier attempt made this move. A batch has no key."""
    request = list_events._get_kwargs(move.game_id, after=move.expected_version, limit=1)
    page: EventPage = connection.send(request)
    return any(
        event["type"] in ("played", "passed")
        and not event["timed_out"]
        and (event["card"] or "PASS") == move.move.strip().upper()
        for event in page["events"]
    )
