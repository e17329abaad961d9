"""The two things that differ between the async client and the blocking one, bar `await`."""

from asyncio import sleep as async_sleep
from inspect import isawaitable
from time import sleep

from sevens_client.shapes import AsyncBot, Bot, GameView

__all__ = ["ask", "async_ask", "async_sleep", "sleep"]


def ask(bot: Bot, view: GameView) -> str:
    """A bot's move."""
    return _checked(bot(view))


async def async_ask(bot: AsyncBot, view: GameView) -> str:
    """The move of a bot that may itself be async."""
    move = bot(view)
    return _checked(await move if isawaitable(move) else move)


def _checked(move: object) -> str:
    if not isinstance(move, str):
        raise TypeError(f'A bot must return a card or "pass", not {move!r:.60}.')
    return move
