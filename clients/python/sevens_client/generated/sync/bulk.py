# Generated from aio/bulk.py by scripts/generate. Do not edit.
"""Requests with many entries: new games, records to read, or one move in each of many games."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sevens_client import errors
from sevens_client.concurrency import sleep
from sevens_client.errors import SevensError
from sevens_client.generated.sync.sender import Sender
from sevens_client.request import Request, to_json

MOST_ENTRIES = 500
MOST_BYTES = 250 * 1024
"""What a server takes in one request, less some room for what surrounds the entries."""


class EntryResult(NamedTuple):
    """What became of one entry. `fields` is empty if its whole request failed."""

    fields: dict[str, Any]
    error: SevensError | None
    was_retried: bool


def send_bulk(
    sender: Sender, entries: Sequence[Any], request_for: Callable[[Any, int], Request]
) -> list[EntryResult]:
    """A result for each entry. Those that fail with a retryable error are sent again.

    `request_for` is given some entries, and the place of their group's first. A request with an
    idempotency key is repeated whole. A failure of a whole request is raised only while there is
    no result to lose.
    """
    results: dict[int, EntryResult] = {}
    for group in _groups(entries):
        backoff, pending, sent = sender.backoff(), [*group], [*group]
        while pending:
            request = request_for([entries[place] for place in sent], group.start)
            was_retried = backoff.failures > 0
            try:
                answers = [
                    EntryResult(
                        each, each["error"] and errors.from_problem(each["error"]), was_retried
                    )
                    for each in (sender.send_once(request))["results"]
                ]
            except SevensError as failure:
                if not results:
                    sleep(backoff.delay_after(failure))
                    continue
                answers = [EntryResult({}, failure, was_retried)] * len(sent)
            by_place = dict(zip(sent, answers, strict=True))
            results |= {place: by_place[place] for place in pending}
            retryable = {p: e for p in pending if (e := results[p].error) and backoff.allows(e)}
            if pending := [*retryable]:
                sleep(backoff.delay_after(retryable[pending[0]]))
            if not request.idempotency_key:
                sent = pending
    return [results[place] for place in range(len(entries))]


def _groups(entries: Sequence[Any]) -> Iterator[range]:
    """The places of the entries that go in each request."""
    start = size = 0
    for place, entry in enumerate(entries):
        length = len(to_json(entry))
        if place > start and (place - start == MOST_ENTRIES or size + length > MOST_BYTES):
            yield range(start, place)
            start, size = place, 0
        size += length
    if entries:
        yield range(start, len(entries))
