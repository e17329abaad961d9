"""One move in each of many games."""

from collections.abc import Sequence

from sevens_client import errors
from sevens_client.aio.connection import AsyncConnection
from sevens_client.errors import SevensError
from sevens_client.generated.api.events import list_events
from sevens_client.generated.api.moves import make_moves
from sevens_client.generated.models import Batch, BatchMove
from sevens_client.generated.shapes import BatchResults, EventPage
from sevens_client.retries import Backoff
from sevens_client.shapes import MoveResult
from sevens_client.twins import async_sleep

BATCH_SIZE = 500
"""The most moves that a server takes in one request."""


async def send_batch(connection: AsyncConnection, moves: Sequence[BatchMove]) -> list[MoveResult]:
    """A result for each move. Those that the server had no time or store for are sent again."""
    results: dict[int, MoveResult] = {}
    pending = dict(enumerate(moves))
    backoff = Backoff(connection.retries)
    while pending:
        request = make_moves._get_kwargs(body=Batch(list(pending.values())))
        try:
            answer: BatchResults = await connection.send_once(request)
        except SevensError as failure:
            await async_sleep(backoff.delay_after(failure))
            continue

        setback = None
        for (place, move), result in zip(list(pending.items()), answer["results"], strict=True):
            error = errors.from_problem(result["error"]) if result["error"] else None
            if error and backoff.allows(error):
                setback = error
                continue
            in_doubt = backoff.failures and error and error.code == "stale_version"
            if in_doubt and await _was_made(connection, move):
                error = None
            results[place] = MoveResult(result["game"], error)
            del pending[place]
        if setback:
            await async_sleep(backoff.delay_after(setback))
    return [results[place] for place in range(len(moves))]


async def _was_made(connection: AsyncConnection, move: BatchMove) -> bool:
    """Whether an earlier copy of this move got through. A batch has no key, but the log tells."""
    request = list_events._get_kwargs(move.game_id, after=move.expected_version, limit=1)
    page: EventPage = await connection.send(request)
    return any(
        event["type"] in ("played", "passed")
        and not event["timed_out"]
        and (event["card"] or "PASS") == move.move.strip().upper()
        for event in page["events"]
    )
