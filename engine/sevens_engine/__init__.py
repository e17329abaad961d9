"""The card game Sevens, with no dependencies.

>>> match = Match.new(players=4, seed="42")
>>> match.deal()
>>> match.turn, match.legal_moves()
(2, ['7D'])
"""

from sevens_engine import bots
from sevens_engine.description import describe
from sevens_engine.errors import BadRecord, Illegal, Malformed, SevensError
from sevens_engine.records import record_of, replay
from sevens_engine.rules import HouseRules
from sevens_engine.search.match import Match
from sevens_engine.search.position import position
from sevens_engine.search.sampling import sample_hands
from sevens_engine.shapes import GameView, Record
from sevens_engine.views import HOST, SPECTATOR, Occupant, view_of

__all__ = [
    "HOST",
    "SPECTATOR",
    "BadRecord",
    "GameView",
    "HouseRules",
    "Illegal",
    "Malformed",
    "Match",
    "Occupant",
    "Record",
    "SevensError",
    "bots",
    "describe",
    "position",
    "record_of",
    "replay",
    "sample_hands",
    "view_of",
]
