"""Sync and async versions of `sleep` and of calling a bot. The generator swaps their names."""

from asyncio import sleep as async_sleep
from inspect import isawaitable
from time import sleep

from sevens_client.shapes import AsyncBot, Bot, GameView

__all__ = ["async_call_bot", "async_sleep", "call_bot", "sleep"]


def call_bot(bot: Bot, view: GameView) -> str:
    """A bot's move."""
    return _checked(bot(view))


async def async_call_bot(bot: AsyncBot, view: GameView) -> str:
    """The move of a bot that may itself be async."""
    move = bot(view)
    return _checked(await move if isawaitable(move) else move)


def _checked(move: object) -> str:
    if not isinstance(move, str):
        raise TypeError(f'A bot must return a card or "pass", not {move!r:.60}.')
    return move
