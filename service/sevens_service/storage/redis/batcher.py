"""Lets commands from different requests share a round trip."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeAlias

Command: TypeAlias = tuple[bytes | str | int, ...]
Reply: TypeAlias = Any
"""What Redis answered, or the `RedisError` that stands for it."""

CONCURRENCY = 8


class Batcher:
    """Sends together the commands submitted in one turn of the event loop.

    While `CONCURRENCY` round trips are in progress, further commands gather for the next.
    """

    def __init__(self, round_trip: Callable[[list[Command]], Awaitable[list[Reply]]]) -> None:
        self._round_trip = round_trip
        self._queue: list[tuple[Sequence[Command], asyncio.Future[list[Reply]]]] = []
        self._senders: set[asyncio.Task[None]] = set()

    def submit(self, commands: Sequence[Command]) -> Awaitable[list[Reply]]:
        """The replies to these commands, in order."""
        loop = asyncio.get_running_loop()
        if not self._queue and len(self._senders) < CONCURRENCY:
            self._senders.add(loop.create_task(self._send()))
        future = loop.create_future()
        self._queue.append((commands, future))
        return future

    def fail_queued(self, failure: Reply) -> None:
        """Give this reply to every command that is still queued.

        After a time-out, each queued batch would otherwise wait for a time-out of its own.
        """
        queued, self._queue = self._queue, []
        for commands, future in queued:
            if not future.done():
                future.set_result([failure] * len(commands))

    async def _send(self) -> None:
        try:
            while batch := self._queue:
                self._queue = []
                try:
                    replies = await self._round_trip([each for some, _ in batch for each in some])
                except Exception as error:
                    for _, future in batch:
                        if not future.done():
                            future.set_exception(error)
                    continue
                start = 0
                for commands, future in batch:
                    if not future.done():
                        future.set_result(replies[start : start + len(commands)])
                    start += len(commands)
        finally:
            self._senders.discard(asyncio.current_task())
