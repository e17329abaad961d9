"""Runs bots' moves and other automatic steps without blocking the event loop."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from sevens_engine.events import Millis
from sevens_engine.table import Table

SLICE_SECONDS = 0.00025
"""How long one table's steps run before other requests get a turn."""
SEARCH_THREADS = 2


class Stepper:
    """`Table.advance`, in time slices. Tables that have more to do take turns, first come first."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._threads = ThreadPoolExecutor(SEARCH_THREADS, "search")

    async def advance(self, table: Table, now: Millis) -> float:
        """Take every step that is due. Returns the CPU seconds that they took."""
        spent = 0.0
        while table.is_due(now):
            if _searches(table):
                loop = asyncio.get_running_loop()
                spent += await loop.run_in_executor(self._threads, _run_slice, table, now)
                continue
            async with self._turn:
                spent += _run_slice(table, now)
                if table.is_due(now):
                    await asyncio.sleep(0)
        return spent


def _run_slice(table: Table, now: Millis) -> float:
    started, stop = time.thread_time(), time.perf_counter() + SLICE_SECONDS
    table.step(now)
    while table.is_due(now) and not _searches(table) and time.perf_counter() < stop:
        table.step(now)
    return time.thread_time() - started


def _searches(table: Table) -> bool:
    """Whether the next step is a search by the two-player `expert`, which can take seconds."""
    match = table.match
    if match.players != 2 or match.turn is None or table.occupants[match.turn].bot != "expert":
        return False
    legal, _ = match.hand_in_play().options()
    return legal.bit_count() > 1
