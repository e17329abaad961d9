"""What differs between the sync and the async client. The generator swaps the names."""

import asyncio
import os
import threading
from asyncio import Lock as AsyncLock
from asyncio import sleep as async_sleep
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from functools import cache
from inspect import isawaitable
from threading import Lock
from time import sleep

from sevens_client.shapes import AsyncBot, GameView

__all__ = ["AsyncLock", "Lock", "async_sleep", "sleep"]


def current_owner() -> Hashable:
    """Who may use a connection that is opened now: this process."""
    return os.getpid()


def async_current_owner() -> Hashable:
    """Who may use a connection that is opened now: this event loop, in this process."""
    return os.getpid(), asyncio.get_running_loop()


def call_bot(bot: AsyncBot, view: GameView) -> str:
    """A bot's move. An async bot runs on another thread, since this one may have a loop already."""
    if isawaitable(move := bot(view)):
        awaited = asyncio.wait_for(move, None)
        move = asyncio.run_coroutine_threadsafe(awaited, _bot_loop(os.getpid())).result()
    return _checked(move)


async def async_call_bot(bot: AsyncBot, view: GameView) -> str:
    """A bot's move."""
    move = bot(view)
    return _checked(await move if isawaitable(move) else move)


def _checked(move: object) -> str:
    if not isinstance(move, str):
        raise TypeError(f'A bot must return a card or "pass", not {move!r:.60}.')
    return move


@cache
def _bot_loop(pid: int) -> asyncio.AbstractEventLoop:
    """A process's one loop for async bots, so that what a bot opens lasts from move to move."""
    loop = asyncio.new_event_loop()

    def run_forever() -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # The bot's caller gets these.
                loop.run_forever()

    threading.Thread(target=run_forever, name="sevens-bots", daemon=True).start()
    return loop


class Background:
    """A function on a thread of its own, and a way to wait for what it changes."""

    def __init__(self) -> None:
        self._changed = threading.Condition()

    def start(self, function: Callable[[], None]) -> None:
        threading.Thread(target=function, name="sevens-socket", daemon=True).start()

    def stop(self) -> None:
        """Wake the function. A thread cannot be cancelled, so it must then return by itself."""
        self.notify()

    def notify(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def wait_for(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Whether the condition, which is tried after each `notify`, came true in time."""
        with self._changed:
            return bool(self._changed.wait_for(condition, seconds))


class AsyncBackground:
    """`Background`, with a task for the thread."""

    def __init__(self) -> None:
        self._changed = asyncio.Event()

    def start(self, function: Callable[[], Coroutine[None, None, None]]) -> None:
        self._task = asyncio.create_task(function())

    async def stop(self) -> None:
        self.notify()
        self._task.cancel()
        await asyncio.wait([self._task])

    def notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait_for(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()
        return bool(condition())
