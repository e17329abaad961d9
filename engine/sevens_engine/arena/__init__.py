"""Matches between bots, with no server."""

from sevens_engine.arena.errors import BadBot
from sevens_engine.arena.loading import load_bot

__all__ = ["BadBot", "load_bot"]
