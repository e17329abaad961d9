"""Lets Flask, which is synchronous, wait for the service, which is asynchronous.

Under `sevens serve`, Flask runs in a greenlet on the worker's event loop, and waiting switches back
to the loop. Under any other WSGI server, the loop has a thread of its own, and waiting blocks the
request's thread. Either way, the whole service runs on one loop, and needs no locks.
"""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")

MAX_IDLE_GREENLETS = 256


def wait_for(awaitable: Awaitable[T]) -> T:
    """The result of an awaitable, for synchronous code."""
    current = getcurrent()
    if isinstance(current, _Runner):
        result: T = current.loop_greenlet.switch(awaitable)
        return result
    return asyncio.run_coroutine_threadsafe(_awaited(awaitable), _background_loop()).result()


async def run_in_greenlet(function: Callable[..., T], *arguments: Any) -> T:
    """Call a synchronous function on this event loop, so that it can use `wait_for`."""
    runner = _idle.pop() if _idle else _Runner()
    runner.gr_context = getcurrent().gr_context  # The task's, so both see Flask's `request`.
    awaitable = runner.switch(function, arguments)
    while awaitable is not None:
        try:
            value = await awaitable
        except BaseException as error:
            awaitable = runner.throw(type(error), error, error.__traceback__)
        else:
            awaitable = runner.switch(value)
    result: T = runner.result
    runner.result = runner.gr_context = None
    if len(_idle) < MAX_IDLE_GREENLETS:
        _idle.append(runner)
    return result


class _Runner(greenlet):
    """A greenlet that runs one function after another, since starting one is slow."""

    def __init__(self) -> None:
        super().__init__(self._serve)
        self.loop_greenlet = getcurrent()
        self.result: Any = None
        self.switch()  # With no arguments, since a greenlet keeps its first ones.

    def _serve(self) -> None:
        while True:
            function, arguments = self.loop_greenlet.switch(None)
            self.result = function(*arguments)
            del function, arguments


async def _awaited(awaitable: Awaitable[T]) -> T:
    return await awaitable


def _background_loop() -> asyncio.AbstractEventLoop:
    """This process's loop. It starts on first use, since a fork keeps no threads."""
    with _starting:
        if (pid := os.getpid()) not in _loops:
            _loops[pid] = asyncio.new_event_loop()
            threading.Thread(target=_loops[pid].run_forever, name="sevens", daemon=True).start()
        return _loops[pid]


_idle: list[_Runner] = []
_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()
