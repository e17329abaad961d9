"""Hints: the move that a built-in bot would make for the seat on turn."""

from functools import partial

from sevens_engine import HOST
from sevens_engine.bots import STRATEGIES, may_search
from sevens_engine.bots.observation import Observation
from sevens_engine.cards import Move
from sevens_engine.shuffle import digest
from sevens_engine.views import Viewer
from sevens_service.games.game import Game
from sevens_service.problems import Problem
from sevens_service.scheduling import Scheduler


async def hint(scheduler: Scheduler, game: Game, viewer: Viewer, bot: str) -> Move:
    """The bot's move, for the seat on turn or the host."""
    match = game.match
    if match.turn is None:
        raise Problem("no_hand_in_play", "No hand is in play, so there is no move to suggest.")
    if viewer not in (HOST, match.turn):
        raise Problem("not_your_turn", f"It is seat {match.turn}'s turn. Ask on your own.")
    observation = Observation.of_match(match)
    # A seated bot's chance comes from the seed, of which a hint must tell nothing.
    roll = int.from_bytes(digest(f"{observation.held}:{observation.history.hex()}")[:4])
    choose = partial(STRATEGIES[bot], observation, roll)
    if may_search(bot, match):
        return await scheduler.run_in_thread(choose, game.creator)
    return choose()
