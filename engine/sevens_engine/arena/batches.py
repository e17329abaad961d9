"""Plays a plan's games in batches, and adds up their results."""

import multiprocessing
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

from sevens_engine.arena.backends import Batch, compile_ahead, make_backend, save_record
from sevens_engine.arena.errors import BadBot, Interrupted
from sevens_engine.arena.faults import BotTotals
from sevens_engine.arena.jobs import Jobs
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.report import Report
from sevens_engine.arena.tally import Tally

BATCH_SECONDS = 0.05
"""Long enough to make the messages cheap, and short enough for a smooth bar and a quick Ctrl-C."""


class BatchSplitter:
    """Splits the games into batches, which grow until they take `BATCH_SECONDS`."""

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._left, self._jobs, self._size = plan.games, jobs, plan.players

    def __iter__(self) -> Iterator[range]:
        while self._left:
            # Smaller toward the end, so that the jobs finish together.
            size = min(self._size, len(self._left) // self._jobs + 1)
            batch, self._left = self._left[:size], self._left[size:]
            yield batch

    def record_time(self, batch: Batch) -> None:
        """Size the batches to come by how long this one took."""
        growth = BATCH_SECONDS / max(batch.seconds, BATCH_SECONDS / 4)
        self._size = max(1, round(growth * batch.tally.games))


class Totals:
    """The results of the batches so far. It saves the games that had a fault as they arrive."""

    def __init__(self, plan: Plan, notice: Callable[[str], None]) -> None:
        self._plan, self._notice = plan, notice
        self._tally: Tally | None = None
        self._bots = [BotTotals() for _ in plan.bots]
        self._saved = 0
        self._started = perf_counter()

    def add(self, batch: Batch) -> None:
        self._tally = self._tally + batch.tally if self._tally else batch.tally
        for bot, times in batch.thinking.items():
            self._bots[bot].add_times(times)
        for game, bot, fault in batch.faults:
            if self._bots[bot].add_fault(fault.kind):
                self._notice(fault.describe(game + 1))
        for game, record in batch.faulted_records.items():
            if (folder := self._plan.save_faults_to) and self._saved < self._plan.save_limit:
                folder.mkdir(parents=True, exist_ok=True)
                save_record(folder, game, record)
                self._saved += 1

    def report(self) -> Report | None:
        """None before the first batch."""
        plan, seconds = self._plan, perf_counter() - self._started
        if not self._tally:
            return None
        return Report.of(self._tally, plan.names, plan.seed, seconds, self._bots)


def play_all(
    plan: Plan,
    jobs: int,
    in_process: bool,
    progress: Callable[[int], None],
    notice: Callable[[str], None],
) -> Report:
    """Play every game. One job runs in this process if `in_process`. Raises `Interrupted`."""
    jobs = min(jobs, -(-len(plan.games) // plan.players))
    processes = 0 if jobs == 1 and in_process else jobs
    if processes and multiprocessing.get_start_method() == "fork":
        compile_ahead(plan)  # Once here, and inherited.
    elif processes:
        _check_picklable(plan)
    splitter, totals = BatchSplitter(plan, jobs), None
    with Jobs(partial(make_backend, plan), processes, plan.names) as pool:
        try:
            pool.start()
            progress(0)
            totals = Totals(plan, notice)
            for batch in pool.play(iter(splitter)):
                splitter.record_time(batch)
                totals.add(batch)
                progress(batch.tally.games)
            report = totals.report()
            pool.close_bots(notice)
        except KeyboardInterrupt:
            raise Interrupted(totals.report() if totals else None, pool.stuck()) from None
    assert report
    return report


def _check_picklable(plan: Plan) -> None:
    for bot, name in zip(plan.bots, plan.names, strict=True):
        try:
            pickle.dumps(bot)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise BadBot(
                f"{name} cannot be sent to another process. "
                "Define it at the top level of a module, or use one job."
            ) from None
