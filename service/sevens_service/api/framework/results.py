"""The answer to a request of many entries, each of which succeeds or fails alone."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from flask import Response
from msgspec import Raw

from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response, to_json
from sevens_service.storage import StoreFull, StoreUnavailable

T = TypeVar("T")

RESULTS_PER_STEP = 10


async def results_response(
    results: Sequence[T], view: Callable[[T], object], *, replayed: bool = False
) -> Response:
    """A view of each result, in order. It fails as a whole if the store has failed every one."""
    failures = [each for each in results if isinstance(each, StoreUnavailable | StoreFull)]
    if failures and len(failures) == len(results):
        raise failures[0]
    scheduler, encoded = caller().service.scheduler, []
    for start in range(0, len(results), RESULTS_PER_STEP):
        await scheduler.give_way()
        views = [*map(view, results[start : start + RESULTS_PER_STEP])]
        encoded.append(Raw(to_json(views)[1:-1]))  # Less its brackets, to join the others.
    return json_response({"results": encoded}, replayed=replayed)
