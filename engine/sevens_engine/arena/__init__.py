"""Matches between bots, with no server.

>>> report = run(["heuristic", "random", "random"], games=300, seed=1)
>>> report.lead.leader, report.lead.real
('heuristic', True)
"""

from sevens_engine.arena.errors import BadBot, BotFailed, JobLost
from sevens_engine.arena.loading import load_bot
from sevens_engine.arena.report import Lead, Report, Result
from sevens_engine.arena.runner import run

__all__ = ["BadBot", "BotFailed", "JobLost", "Lead", "Report", "Result", "load_bot", "run"]
