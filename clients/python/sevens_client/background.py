"""One function run in the background, on a thread or as a task. The generator swaps the names."""

import asyncio
import threading
from asyncio import Lock as AsyncLock
from collections.abc import Callable, Coroutine
from contextlib import suppress
from threading import Lock

__all__ = ["AsyncBackground", "AsyncLock", "Background", "Lock"]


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
