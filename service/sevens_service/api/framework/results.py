"""The answer to a request of many entries, each of which succeeds or fails alone."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from flask import Response
from msgspec import Raw

from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response, to_json
from sevens_service.storage import StoreFull, StoreUnavailable

T = TypeVar("T")


async def results_response(
    results: Sequence[T], view: Callable[[T], object], *, replayed: bool = False
) -> Response:
    """A view of each result, in order. It fails as a whole if the store has failed every one."""
    failures = [each for each in results if isinstance(each, StoreUnavailable | StoreFull)]
    if failures and len(failures) == len(results):
        raise failures[0]
    scheduler, encoded = caller().service.scheduler, []
    for result in results:
        await scheduler.give_way()
        encoded.append(Raw(to_json(view(result))))
    return json_response({"results": encoded}, replayed=replayed)
