"""An entry: all that the archive keeps of one finished game."""

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

import msgspec

from sevens_engine.events import Millis
from sevens_engine.shapes import Record
from sevens_service.games.tokens import user_key
from sevens_service.history.results import Player, Result

ErasureTimes: TypeAlias = dict[tuple[str, str], Millis]
"""When each user was last erased, by app and `user_key`."""


class Skill(NamedTuple):
    """An estimate of a user's skill in one leaderboard, and its standard deviation."""

    mu: float
    sigma: float


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """An export file holds it as it is declared here. Users are named by `user_key`."""

    app: str
    created_at: Millis
    """It tells apart two games that one idempotency key made, and so have one id."""
    result: Result
    record: Record
    names: dict[str, list[str]]
    """Each user whom it may mention, with the names that are theirs."""
    skills: dict[str, Skill] = {}
    """In a leaderboard, those of its users after this game, once it has been rated."""

    @property
    def identity(self) -> tuple[str, Millis]:
        """What no other entry of the app has."""
        return self.result["game_id"], self.created_at

    def users(self) -> dict[str, Player]:
        """The players with a `user_id`. One who left and came back counts as at the end."""
        players = sorted(self.result["players"], key=lambda player: not player["left"])
        return {user_key(self.app, each["user_id"]): each for each in players if each["user_id"]}

    def erase(self, keys: Collection[str]) -> None:
        """Take out these users' ids and names. Another user of the same name keeps it."""
        for key in [key for key in self.names if key in keys]:
            names, namesakes = self.names.pop(key), set()
            self.skills.pop(key, None)
            for player in self.result["players"]:
                if player["user_id"] and user_key(self.app, player["user_id"]) != key:
                    namesakes.add((player["seat"], player["name"]))
                elif player["user_id"] or player["name"] in names:
                    player["user_id"] = player["name"] = None
            for number, seat in enumerate(self.record["seats"]):
                if seat["name"] in names and (number, seat["name"]) not in namesakes:
                    seat["name"] = None
