"""Matches between bots, with no server.

>>> report = run(["heuristic", "random", "random"], games=300, seed=1)
>>> report.lead.leader, report.lead.real
('heuristic', True)
"""

from sevens_engine.arena.errors import BadBot, BotFailed, BotFault, Interrupted, JobLost
from sevens_engine.arena.hosting.loading import check_bot, load_bot
from sevens_engine.arena.hosting.players import Player, close_bot, new_player
from sevens_engine.arena.report import Lead, Report, Result
from sevens_engine.arena.runner import run

__all__ = [
    "BadBot",
    "BotFailed",
    "BotFault",
    "Interrupted",
    "JobLost",
    "Lead",
    "Player",
    "Report",
    "Result",
    "check_bot",
    "close_bot",
    "load_bot",
    "new_player",
    "run",
]
