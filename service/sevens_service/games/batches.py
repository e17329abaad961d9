"""Batches: requests to many games, which share their round trips to the store."""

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
        cached = [*map(self._handler.likely_snapshot, requests)]
        for attempt in range(ATTEMPTS):
            places = [place for place, result in enumerate(results) if type(result) is Conflict]
            if not places:
                return results
            await back_off(attempt - 1)
            tried = await self._try([requests[place] for place in places], cached)
            for place, result in zip(places, tried, strict=True):
                results[place] = result
            cached = []
        failure = StoreUnavailable("Too many conflicts")
        return [failure if type(result) is Conflict else result for result in results]

    async def next_entry(self) -> None:
        """Call before the work on each entry of a request. Raises once it has had its CPU time."""
        await self._scheduler.give_way()
        if current_job.get().cpu_seconds > self._cpu_seconds:
            raise Problem("rate_limited", "This request used up its CPU time. Send this again.")

    async def _try(
        self, requests: list[GameRequest], cached: Sequence[Snapshot | None]
    ) -> list[Outcome | Failure]:
        snapshots = await self._load(requests, cached or [None] * len(requests))
        results: list[Outcome | Failure] = []
        writes: dict[int, tuple[Snapshot, Write]] = {}
        for place, (request, snapshot) in enumerate(zip(requests, snapshots, strict=True)):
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
                writes[place] = snapshot, write
        errors = await self._repository.commit_all([write for _, write in writes.values()])
        for (place, (snapshot, _)), error in zip(writes.items(), errors, strict=True):
            if error:
                results[place] = unchanged_read(requests[place], snapshot, error) or error
        return results

    async def _load(
        self, requests: list[GameRequest], cached: Sequence[Snapshot | None]
    ) -> list[Snapshot | Failure]:
        missing = [request for request, hit in zip(requests, cached, strict=True) if not hit]
        lookups = [(request.game_id, request.key_digest()) for request in missing]
        loaded = iter(await self._repository.load_all(lookups) if lookups else ())
        return [hit or next(loaded) for hit in cached]
