"""A worker process. It reads pickled commands on standard input, and writes its counts."""

import asyncio
import os
import pickle
from contextlib import suppress
from threading import Thread
from time import perf_counter, process_time
from typing import BinaryIO
from uuid import uuid4

from click import ClickException

from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.worker.bots import Bots
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState, wait
from sevens_cli.loadtest.worker.table import Table
from sevens_engine.arena import close_bot
from sevens_service.runtime.listener import allow_connections
from sevens_service.runtime.tuning import new_event_loop, tune_interpreter

OPENED_AT_ONCE, MOST_CONNECTIONS = 25, 1_000_000
REPORT_SECONDS = 0.05


class Worker(RunState):
    """Plays some of a run's tables. The parent process calls its methods by name."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._bots = Bots(self)

    def add_table(self, number: int) -> Table:
        table = Table(self, self._bots, number)
        self.tables.append(asyncio.create_task(table.play()))
        return table

    def remove_table(self, number: int) -> None:
        self.leaving.add(number)

    async def play(self, numbers: range) -> None:
        """Open these tables, a few at a time while that works, and play until the run ends."""
        is_working = True
        for start in range(0, len(numbers), OPENED_AT_ONCE):
            for table in [*map(self.add_table, numbers[start:][:OPENED_AT_ONCE])]:
                is_working = is_working and await wait(table.ready, self.options.timeout)
        self.counters.workers[uuid4().hex] = self.clock
        await self.started.wait()
        await self.wait_until(self.counters.started_at + self.options.steps[-1].end)
        await self.close()
        for name, bot in self._bots.loaded.items():
            with suppress(GameAbandoned):
                await self._bots.call(name, close_bot, bot)

    def obey(self, commands: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        """Run the parent's commands, from a thread."""
        with suppress(EOFError):
            while True:
                method, *arguments = pickle.load(commands)
                loop.call_soon_threadsafe(getattr(self, method), *arguments)
        os._exit(1)  # The parent has gone.


async def main(commands: BinaryIO, output: BinaryIO) -> None:
    options, numbers = pickle.load(commands)
    try:
        worker, loop = Worker(options), asyncio.get_running_loop()
        tune_interpreter()
        Thread(target=worker.obey, args=[commands, loop], daemon=True).start()
        playing, counters = asyncio.create_task(worker.play(numbers)), worker.counters
        while not playing.done():
            began, cpu = perf_counter(), process_time()
            await asyncio.wait([playing], timeout=REPORT_SECONDS)
            now = perf_counter()
            counters.count("wall_seconds", now - began, began)
            counters.count("late_seconds", now - began - REPORT_SECONDS, began)
            counters.count("cpu_seconds", process_time() - cpu, began)
            for name, at in ("seconds", now), ("loaded", min(now, worker.closed_at)):
                worker.clock[name] = max(worker.clock[name], at - counters.started_at)
            pickle.dump(counters.take(), output)
        await playing
    except ClickException as error:
        pickle.dump({"failure": error.message, "is_wrong_usage": True}, output)
    pickle.dump(None, output)
    os._exit(0)  # A bot that hangs must not keep the process.


if __name__ == "__main__":
    allow_connections(MOST_CONNECTIONS)
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # What a bot prints goes to standard error.
    new_event_loop().run_until_complete(main(*pipes))
