"""Loads a load test's bots, and calls each with its seat's view alone and a time limit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import perf_counter
from typing import Any

import click

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options
from sevens_engine import GameView
from sevens_engine.arena import BadBot, BotFault, Player, check_bot, close_bot, load_bot, new_player
from sevens_engine.bots import BUILT_IN

PROGRAMS_AT_ONCE = 256


class BotFailed(Exception):
    """A bot raised, hung or chose a move that is not legal. The message names it."""


class Bots:
    """The bots that `--bot` names. One that cannot load is wrong usage.

    A user's bots are called on other threads, so that their time is no table's latency. Python bots
    share one thread, since their code need not be thread-safe.
    """

    def __init__(self, options: Options, counters: Counters) -> None:
        self._seconds, self._counters = options.timeout, counters
        self._python = ThreadPoolExecutor(1), asyncio.Semaphore(1)
        self._programs = ThreadPoolExecutor(PROGRAMS_AT_ONCE), asyncio.Semaphore(PROGRAMS_AT_ONCE)
        self._loaded = {name: self._python[0].submit(_load, name).result() for name in options.bots}
        self._failure: BotFailed | None = None

    async def new_player(self, name: str) -> Player:
        player: Player = await self.call(name, new_player, self._loaded[name])
        return player

    async def close(self) -> None:
        for name, bot in self._loaded.items():
            with suppress(BotFailed):
                await self.call(name, close_bot, bot)

    async def call(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Run some of a bot's code. Raises `BotFailed`, as every call does after one has."""
        if name in BUILT_IN:
            return function(*arguments)
        threads, turns = place = self._programs if name.startswith("exec:") else self._python
        async with turns:
            if self._failure:
                raise self._failure
            began = perf_counter()
            try:
                async with asyncio.timeout(self._seconds):
                    return await asyncio.wrap_future(threads.submit(function, *arguments))
            except (BotFault, TimeoutError) as fault:
                cause = str(fault) or f"It gave no answer in {self._seconds} s."
                self._failure = BotFailed(f"The bot {name} failed. {cause}")
                raise self._failure from None
            finally:
                kind = "python_bot_seconds" if place is self._python else "program_seconds"
                self._counters.count(kind, perf_counter() - began)


def seat_view(view: Any) -> GameView:
    """What the service would show the seat on turn, from that seat's view or the host's."""
    hidden = {"cards": None, "passes_left": None}
    seats = [seat if seat["seat"] == view["turn"] else seat | hidden for seat in view["seats"]]
    shown: GameView = view | {"you": view["turn"], "seats": seats, "metadata": None, "seed": None}
    return shown


def _load(name: str) -> Any:
    try:
        check_bot(bot := load_bot(name))
    except BadBot as error:
        raise click.UsageError(str(error)) from None
    return bot
