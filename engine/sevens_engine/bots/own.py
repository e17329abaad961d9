"""How a user's own bot is called. It may be a function or a class, and plain or `async def`."""

import os
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, TypeAlias

from sevens_engine.shapes import GameView

OwnBot: TypeAlias = Callable[[GameView], str | Awaitable[str]] | type


def instance_of(bot: Any) -> tuple[Callable[[GameView], Any], Callable[[], Any] | None]:
    """The functions that choose a move and that end the game, for one seat of one game."""
    if not isinstance(bot, type):
        return bot, None
    instance = bot()
    close = getattr(instance, "close", None)
    return instance if callable(instance) else instance.choose, close if callable(close) else None


def awaited(answer: Any) -> Any:
    """The answer itself, or its result if it is awaitable.

    Every bot runs on one event loop, in a thread of its own. So a bot can keep a connection from
    move to move, and the caller may have a running loop, as a notebook does.
    """
    if not isinstance(answer, Awaitable):
        return answer
    import asyncio  # It is slow to import, and few bots need it.

    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await answer, None
        except BaseException as error:  # `SystemExit` would stop the loop.
            return None, error

    future = asyncio.run_coroutine_threadsafe(outcome(), _event_loop(os.getpid()))
    try:
        result, error = future.result()
    finally:
        future.cancel()
    if isinstance(error, asyncio.CancelledError):
        raise RuntimeError("its task was cancelled") from error
    if error:
        raise error
    return result


@cache
def _event_loop(process_id: int) -> Any:
    """One for each process, since a thread does not survive a fork."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="async bots", daemon=True).start()
    return loop
