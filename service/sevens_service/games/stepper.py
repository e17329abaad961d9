"""Runs bots' moves and other automatic steps without blocking the event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from sevens_engine import Match, bots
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

    async def advance(
        self, table: Table, now: Millis, on_search: Callable[[float], None] | None = None
    ) -> float:
        """Take every step that is due. Returns the CPU seconds that they took.

        `on_search` hears of the seconds that are spent on other threads.
        """
        spent = 0.0
        while table.is_due(now):
            if _searches(table):
                loop = asyncio.get_running_loop()
                searched = await loop.run_in_executor(self._threads, _run_slice, table, now)
                spent += searched
                if on_search:
                    on_search(searched)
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
    turn = table.match.turn
    return turn is not None and needs_search(table.occupants[turn].bot, table.match)


def needs_search(bot: str | None, match: Match) -> bool:
    """Whether a bot's move now is a search by the two-player `expert`, which can take seconds."""
    return bots.may_search(bot, match)
