"""Loads a load test's bots, and calls each with a time limit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any

from sevens_cli.bot_runs import clear_errors
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState
from sevens_engine.arena import BotFault, check_bot, load_bot
from sevens_engine.bots import BUILT_IN

PROGRAMS_AT_ONCE = 256


class Bots:
    """The bots that `--bot` names. One that cannot load is wrong usage.

    A user's bots are called on other threads, so that their time is no table's latency. Python bots
    share one thread, since their code need not be thread-safe.
    """

    def __init__(self, state: RunState) -> None:
        self._state, self._has_failed = state, False
        self._python = ThreadPoolExecutor(1), asyncio.Semaphore(1)
        self._programs = ThreadPoolExecutor(PROGRAMS_AT_ONCE), asyncio.Semaphore(PROGRAMS_AT_ONCE)
        with clear_errors():
            submit = self._python[0].submit
            self.loaded = {name: submit(load_bot, name).result() for name in state.options.bots}
            for bot in self.loaded.values():
                submit(check_bot, bot).result()

    async def call(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Run some of a bot's code. A fault ends the run, and no bot's code is run after it."""
        if name in BUILT_IN:
            return function(*arguments)
        is_program = name.startswith("exec:")
        threads, turns = self._programs if is_program else self._python
        async with turns:
            began, seconds = perf_counter(), self._state.options.timeout
            try:
                if not self._has_failed:
                    async with asyncio.timeout(seconds):
                        return await asyncio.wrap_future(threads.submit(function, *arguments))
            except (BotFault, TimeoutError) as fault:
                cause, self._has_failed = str(fault) or f"It gave no answer in {seconds} s.", True
                self._state.abort(f"The bot {name} failed. {cause}")
            finally:
                kind = "program_seconds" if is_program else "python_bot_seconds"
                self._state.counters.count(kind, perf_counter() - began)
        raise GameAbandoned
