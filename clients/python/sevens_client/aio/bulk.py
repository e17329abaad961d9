"""Bulk requests: many games created, or many records read, with few requests."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sevens_client import errors
from sevens_client.aio.connection import AsyncConnection, Request
from sevens_client.compat import async_sleep
from sevens_client.errors import SevensError

BULK_ENTRIES = 500
BULK_BYTES = 250 * 1024
"""What a server takes in one request, less some room for what surrounds the entries."""


async def send_bulk(
    connection: AsyncConnection,
    entries: Sequence[Any],
    request_for: Callable[[list[Any], int], Request],
    *,
    is_keyed: bool,
) -> list[Any]:
    """For each entry, its result or its `SevensError`. Retryable errors are tried again.

    `request_for` is given some entries, and the place of their group's first. A keyed request is
    repeated whole. A failure of a whole request is raised only while there is no result to lose.
    """
    results: dict[int, Any] = {}
    for group in _groups(entries):
        backoff, pending = connection.backoff(), [*group]
        while pending:
            sent = [*group] if is_keyed else pending
            try:
                request = request_for([entries[place] for place in sent], group.start)
                answers = [*map(_result_or_error, (await connection.send_once(request))["results"])]
            except SevensError as failure:
                if not results:
                    await async_sleep(backoff.delay_after(failure))
                    continue
                answers = [failure] * len(sent)
            by_place = dict(zip(sent, answers, strict=True))
            results |= {place: by_place[place] for place in pending}
            failed = (place for place in pending if isinstance(results[place], SevensError))
            if pending := [place for place in failed if backoff.allows(results[place])]:
                await async_sleep(backoff.delay_after(results[pending[0]]))
    return [results[place] for place in range(len(entries))]


def _result_or_error(result: Any) -> Any:
    return errors.from_problem(result["error"]) if result["error"] else result


def _groups(entries: Sequence[Any]) -> Iterator[range]:
    """The places of the entries that go in each request."""
    start = size = 0
    for place, entry in enumerate(entries):
        length = len(json.dumps(entry))
        if place > start and (place - start == BULK_ENTRIES or size + length > BULK_BYTES):
            yield range(start, place)
            start, size = place, 0
        size += length
    if entries:
        yield range(start, len(entries))
