"""A worker process. It reads pickled commands on standard input, and writes its counts."""

import asyncio
import os
import pickle
import sys
from contextlib import suppress
from threading import Thread
from time import perf_counter, process_time
from typing import BinaryIO

from click import ClickException

from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.worker.http import check_service
from sevens_cli.loadtest.worker.run_state import RunState, wait
from sevens_cli.loadtest.worker.table import Table

OPENED_AT_ONCE = 25
REPORT_SECONDS = 0.05


class Worker(RunState):
    """Plays some of a run's tables. The parent process calls its methods by name."""

    phase = "opening"

    def add_table(self, number: int) -> Table:
        table = Table(self, number)
        self.tables[number] = asyncio.create_task(table.play())
        return table

    def remove_table(self, number: int) -> None:
        self.leaving.add(number)

    async def play(self, numbers: range) -> None:
        """Open these tables, a few at a time while that works, and play until the run ends."""
        self.counters.server, is_working = await check_service(self), True
        for start in range(0, len(numbers), OPENED_AT_ONCE):
            for table in [*map(self.add_table, numbers[start:][:OPENED_AT_ONCE])]:
                is_working = is_working and await wait(table.ready, self.options.timeout)
        self.phase = "ready"
        await self.started.wait()
        await self.wait_until(self.counters.started_at + self.options.steps[-1].end)
        await self.close()
        self.phase = "done"


async def main(commands: BinaryIO, output: BinaryIO) -> None:
    options: Options
    options, numbers = pickle.load(commands)
    worker, loop = Worker(options), asyncio.get_running_loop()

    def obey() -> None:
        with suppress(EOFError):
            while True:
                method, *arguments = pickle.load(commands)
                with suppress(RuntimeError):  # The run has just ended, and closed the loop.
                    loop.call_soon_threadsafe(getattr(worker, method), *arguments)
        os._exit(1)  # The parent has gone.

    Thread(target=obey, daemon=True).start()
    playing, counters = asyncio.create_task(worker.play(numbers)), worker.counters
    while not playing.done():
        began, cpu = perf_counter(), process_time()
        await asyncio.wait([playing], timeout=REPORT_SECONDS)
        counters.count("wall_seconds", perf_counter() - began, began)
        counters.count("late_seconds", perf_counter() - began - REPORT_SECONDS, began)
        counters.count("cpu_seconds", process_time() - cpu, began)
        elapsed = max(perf_counter() - counters.started_at, 0)
        output.write(pickle.dumps((worker.phase, elapsed, counters.take())))
        output.flush()
    await playing


if __name__ == "__main__":
    if sys.platform == "win32":
        from asyncio import run
    else:
        import resource

        from uvloop import run

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (10_240, hard):  # macOS reports no hard limit, and refuses past its own.
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # What a bot prints goes to standard error.
        try:
            run(main(os.fdopen(os.dup(0), "rb"), output))
        except ClickException as error:
            output.write(pickle.dumps(error))
    os._exit(0)  # A bot that hangs must not keep the process.
