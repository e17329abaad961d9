"""Hints: the move that a built-in bot would make for the seat on turn."""

import asyncio
import time

from sevens_engine import HOST, Match
from sevens_engine.bots import STRATEGIES
from sevens_engine.bots.observation import Observation
from sevens_engine.cards import Move
from sevens_engine.shuffle import digest
from sevens_engine.views import Viewer
from sevens_service.games.cpu_budget import CpuBudget
from sevens_service.games.stepper import needs_search
from sevens_service.problems import Problem

CACHED_HINTS = 10_000


class Hints:
    """A hint follows from the bot and the seat's view alone, so the latest are cached by those."""

    def __init__(self, budget: CpuBudget) -> None:
        self._budget = budget
        self._cache: dict[tuple[str, Observation], Move] = {}

    async def hint(self, match: Match, viewer: Viewer, bot: str) -> Move:
        """The bot's move, for the seat on turn or the host."""
        if match.turn is None:
            raise Problem("no_hand_in_play", "No hand is in play, so there is no move to suggest.")
        if viewer not in (HOST, match.turn):
            raise Problem("not_your_turn", f"It is seat {match.turn}'s turn. Ask on your own.")
        question = bot, Observation.of_match(match)
        if question in self._cache or not needs_search(bot, match):
            return await self._answer(question, in_thread=False)
        async with self._budget.long_work:
            return await self._answer(question, in_thread=True)

    async def _answer(self, question: tuple[str, Observation], *, in_thread: bool) -> Move:
        if question not in self._cache:
            self._budget.check()
            move, spent = (
                await asyncio.to_thread(_choose, *question) if in_thread else _choose(*question)
            )
            self._budget.charge(spent)
            if len(self._cache) >= CACHED_HINTS:
                del self._cache[next(iter(self._cache))]
            self._cache[question] = move
        return self._cache[question]


def _choose(bot: str, observation: Observation) -> tuple[Move, float]:
    """The move, and the CPU seconds that it took."""
    started = time.thread_time()
    # A seated bot's chance comes from the seed, of which a hint must tell nothing.
    roll = int.from_bytes(digest(f"{observation.held}:{observation.history.hex()}")[:4])
    return STRATEGIES[bot](observation, roll), time.thread_time() - started
