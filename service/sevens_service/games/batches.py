"""Batches: requests to many games, which share their round trips to the store."""

from collections import deque
from collections.abc import Sequence

from sevens_service.games.handler import ATTEMPTS, Handler, back_off, unchanged_read
from sevens_service.games.repository import Repository, Snapshot, Write
from sevens_service.games.requests import Failure, GameRequest, Outcome
from sevens_service.problems import Problem
from sevens_service.scheduling import Scheduler, current_job
from sevens_service.storage import Conflict, StoreError, StoreUnavailable


class Batches:
    """Takes the handler's steps for many games at once: load all, decide each, commit all."""

    def __init__(
        self, handler: Handler, repository: Repository, scheduler: Scheduler, cpu_seconds: float
    ) -> None:
        self._handler = handler
        self._repository = repository
        self._scheduler = scheduler
        self._cpu_seconds = cpu_seconds

    async def execute(self, requests: Sequence[GameRequest]) -> list[Outcome | Failure]:
        """Carry out requests to different games. A refusal is returned in its outcome."""
        results: list[Outcome | Failure] = [Conflict()] * len(requests)
        for attempt in range(ATTEMPTS):
            places = [place for place, result in enumerate(results) if type(result) is Conflict]
            if not places:
                return results
            await back_off(attempt - 1)
            pending = [requests[place] for place in places]
            tried = await self._try(pending, await self._load(pending, uses_cache=not attempt))
            for place, result in zip(places, tried, strict=True):
                results[place] = result
        failure = StoreUnavailable("Too many conflicts")
        return [failure if type(result) is Conflict else result for result in results]

    async def next_entry(self) -> None:
        """Call before the work on each entry of a request. Raises once it has had its CPU time."""
        await self._scheduler.give_way()
        if current_job.get().cpu_seconds > self._cpu_seconds:
            raise Problem("rate_limited", "This request used up its CPU time. Send this again.")

    async def _try(
        self, requests: list[GameRequest], snapshots: deque[Snapshot | Failure]
    ) -> list[Outcome | Failure]:
        results: list[Outcome | Failure] = []
        writes: dict[int, Write] = {}
        fallbacks: dict[int, Outcome | None] = {}
        for place, request in enumerate(requests):
            # Each is let go as soon as it is used, so that the next game reuses its memory.
            snapshot = snapshots.popleft()
            try:
                if not isinstance(snapshot, Snapshot):
                    raise snapshot
                await self.next_entry()
                outcome, write = await self._handler.decide(request, snapshot)
            except (Problem, StoreError) as failure:
                results.append(failure.with_traceback(None))
                continue
            results.append(outcome)
            if write:
                writes[place], fallbacks[place] = write, unchanged_read(request, snapshot)
        errors = await self._repository.commit_all([*writes.values()])
        for place, error in zip(writes, errors, strict=True):
            if error:
                results[place] = error if type(error) is Conflict else fallbacks[place] or error
        return results

    async def _load(
        self, requests: list[GameRequest], *, uses_cache: bool
    ) -> deque[Snapshot | Failure]:
        cached = [self._handler.likely_snapshot(each) if uses_cache else None for each in requests]
        missing = [request for request, hit in zip(requests, cached, strict=True) if not hit]
        lookups = [(request.game_id, request.key_digest()) for request in missing]
        loaded = iter(await self._repository.load_all(lookups) if lookups else ())
        return deque([hit or next(loaded) for hit in cached])
