from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="LeaderboardEntry")


@_attrs_define
class LeaderboardEntry:
    """
    Attributes:
        rank (int): From 1. Equal ratings share a rank.
        user_id (str): The app's own.
        name (None | str): The latest that the user played under. Show it as text.
        rating (float): A cautious estimate of skill. It starts at 0, and can be negative.
        games (int): In this leaderboard.
        wins (int): In this leaderboard.
    """

    rank: int
    user_id: str
    name: None | str
    rating: float
    games: int
    wins: int
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        rank = self.rank

        user_id = self.user_id

        name: None | str
        name = self.name

        rating = self.rating

        games = self.games

        wins = self.wins

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "rank": rank,
                "user_id": user_id,
                "name": name,
                "rating": rating,
                "games": games,
                "wins": wins,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        rank = d.pop("rank")

        user_id = d.pop("user_id")

        def _parse_name(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        name = _parse_name(d.pop("name"))

        rating = d.pop("rating")

        games = d.pop("games")

        wins = d.pop("wins")

        leaderboard_entry = cls(
            rank=rank,
            user_id=user_id,
            name=name,
            rating=rating,
            games=games,
            wins=wins,
        )

        leaderboard_entry.additional_properties = d
        return leaderboard_entry

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
