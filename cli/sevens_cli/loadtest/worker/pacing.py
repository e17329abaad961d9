"""When a table's moves are due, and how long after that the service answers them."""

import math
import random
from collections import deque
from collections.abc import Iterator
from statistics import median_low
from time import perf_counter

from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState, wait


class Pacer:
    """Paces one table, and times each of its waits for the service, retries included.

    With `--rate`, the table owes its own share of the moves, however late it is. So a part of the
    service that is stuck cannot pass its load to the rest.
    """

    def __init__(self, state: RunState, table: int) -> None:
        self._state, self._counters = state, state.counters
        self._think = state.options.think_ms / 1000
        self._share_of_pause = random.random()  # The clock starts at some point in a pause.
        self._times = _due_times(state.options, table) if state.options.rate else iter(())
        self._next_time = next(self._times, math.inf)
        self._recent: deque[float] = deque(maxlen=25)
        self._waiting: tuple[float, float | None] | None = None
        """When the wait began, and when its move was due, if it is one that `--rate` offers."""

    @property
    def owes_a_move(self) -> bool:
        """Whether a move of `--rate` is due before the run closes."""
        return self._counters.started_at + self._next_time < self._state.closed_at

    async def wait_to_move(self) -> None:
        """Wait until a move is due, and time it from then. Raises `GameAbandoned` at the end."""
        state, due = self._state, None
        await state.started.wait()
        if state.options.rate:
            self.drop_overdue()
            due = self._counters.started_at + self._next_time
            await state.wait_until(due)
            if not self.owes_a_move or state.halted.is_set():
                raise GameAbandoned
            self._take_next_move("offered")
        elif self._think:
            await wait(state.halted, self._think * random.uniform(0.5, 1.5) * self._share_of_pause)
            self._share_of_pause = 1
        if state.halted.is_set():
            raise GameAbandoned
        self.start(due)

    def drop_overdue(self) -> None:
        """Give up the moves that are later than the time-out, and all once the run has halted."""
        late = perf_counter() - self._counters.started_at - self._state.options.timeout
        while self.owes_a_move and (self._next_time < late or self._state.halted.is_set()):
            self._take_next_move("offered", "dropped")

    def start(self, due: float | None = None) -> None:
        """The table now waits for the service."""
        self._waiting = perf_counter(), due

    def stop(self) -> None:
        """The table can go on. This does nothing unless it was waiting."""
        if not self._waiting:
            return
        (began, due), self._waiting = self._waiting, None
        counters, clock, now = self._counters, self._state.clock, perf_counter()
        clock["stall"] = max(clock["stall"], now - max(began, self._state.timed_from))
        counters.count("answered", bool(due))
        counters.add_latency(due or began, now - (due or began))
        if not self._state.options.rate and began >= counters.started_at:
            # A table that waits sends nothing (coordinated omission). As HdrHistogram does, add
            # the moves that it would have made meanwhile at its usual pace.
            self._recent.append(now - began)
            pace = self._think + median_low(self._recent)
            for missed in range(1, int((now - began) / pace)):
                counters.add_latency(began + missed * pace, now - began - missed * pace)

    def _take_next_move(self, *events: str) -> None:
        for event in events:
            self._counters.count(event, at=self._counters.started_at + self._next_time)
        self._next_time = next(self._times, math.inf)


def _due_times(options: Options, table: int) -> Iterator[float]:
    """One table's moves, in seconds from the start. The tables take the run's moves in turn."""
    first = table
    for start, end, rate in [(0, options.warmup, options.steps[0].rate), *options.steps]:
        moves = math.ceil(round((end - start) * rate, 6))
        yield from (start + move / rate for move in range(first, moves, options.tables))
        first = (first - moves) % options.tables
