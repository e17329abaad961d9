"""When a table's moves are due, and how long after that the service answers them."""

import math
import random
from collections import deque
from itertools import islice
from statistics import median_low
from time import perf_counter

from gevent.event import Event

from sevens_cli.loadtest.run_state import GameAbandoned, RunState

LAST_MOVES_SECONDS = 1
"""How long the moves that are overdue at the end of `--rate` get to be sent."""


class Schedule:
    """The open model: this process's share of the moves of `--rate`, each for a free table."""

    def __init__(self, state: RunState, worker_index: int) -> None:
        self._state, self._counters, options = state, state.counters, state.options
        self._tables_seated, self._begun, self._closed_at = 0, Event(), math.inf
        times = (
            start + move / rate
            for start, end, rate in [(0, options.warmup, options.steps[0].rate), *options.steps]
            for move in range(math.ceil(round((end - start) * rate, 6)))
        )
        self._times = islice(times, worker_index, None, options.workers)

    def wait_for_move(self) -> float | None:
        """Wait until the next move is due, and return that time. None if no more are offered."""
        if not self._begun.is_set():
            self._tables_seated += 1
            if self._tables_seated < len(self._state.tables):
                self._begun.wait(self._state.options.timeout)
            self._counters.started_at = min(self._counters.started_at, perf_counter())
            self._begun.set()
        for time in self._times:
            due = self._counters.started_at + time
            while (early := due - perf_counter()) > 0 and not self._state.closing.wait(early):
                pass  # A timer can fire early, since the event loop caches the time.
            if due > min(perf_counter(), self._closed_at):
                break
            self._counters.count("offered", at=due)
            if -early <= self._state.options.timeout and not self._state.halted.is_set():
                return due
            self._counters.count("dropped", at=due)
        return None

    def close(self, hurry: bool) -> None:
        """Offer no more moves, and drop those that are overdue and cannot be sent soon."""
        self._closed_at = min(self._closed_at, perf_counter() - hurry * LAST_MOVES_SECONDS)
        self._begun.set()
        self._state.closing.set()
        self._state.tables.join(timeout=0 if hurry else LAST_MOVES_SECONDS)
        self._state.halted.set()
        self.wait_for_move()


class Pacer:
    """Paces one table, and times each of its waits for the service, retries included."""

    def __init__(self, state: RunState, schedule: Schedule | None) -> None:
        self._state, self._schedule = state, schedule
        self._think = state.options.think_ms / 1000
        self._recent: deque[float] = deque(maxlen=25)
        self._due: float | None = None
        self.stopping = False
        """Set it to stop the table before its next move."""

    def wait_to_move(self) -> None:
        """Wait until a move is due, and time it from then. Raises `GameAbandoned` at the end."""
        due = None
        if self._schedule:
            due = self._schedule.wait_for_move()
            self.stopping |= due is None
        elif self._think:
            self._state.halted.wait(self._think * random.uniform(0.5, 1.5))
        if self._state.halted.is_set() or self.stopping:
            raise GameAbandoned
        self.start(due)

    def start(self, due: float | None = None) -> None:
        """The table now waits for the service."""
        self._due, self._is_scheduled = due or perf_counter(), bool(due)
        self._state.note_waiting(1)

    def stop(self) -> None:
        """The table can go on. This does nothing unless it was waiting."""
        if self._due is None:
            return
        counters, due, self._due = self._state.counters, self._due, None
        seconds = perf_counter() - due
        self._state.note_waiting(-1)
        counters.count("answered", self._is_scheduled)
        counters.add_latency(due, seconds)
        if not self._schedule:
            # A table that waits sends nothing (coordinated omission). As HdrHistogram does, add
            # the moves that it would have made meanwhile at its usual pace.
            self._recent.append(seconds)
            pace = self._think + median_low(self._recent)
            for missed in range(1, int(seconds / pace)):
                counters.add_latency(due + missed * pace, seconds - missed * pace)
