from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.leftover_points import LeftoverPoints, check_leftover_points

T = TypeVar("T", bound="Rules")


@_attrs_define
class Rules:
    """
    Attributes:
        hands_to_win (int): Hands that win the game.
        leftover_points (LeftoverPoints):
        opening_card (str): The 7 that opens.
        voluntary_passes (int): How often in a hand a seat may pass by choice.
        hands_to_play (int | None): In a match on points, the most hands that are played.
        points_limit (int | None): In a match on points, the score that ends it.
    """

    hands_to_win: int
    leftover_points: LeftoverPoints
    opening_card: str
    voluntary_passes: int
    hands_to_play: int | None
    points_limit: int | None
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        hands_to_win = self.hands_to_win

        leftover_points: str = self.leftover_points

        opening_card = self.opening_card

        voluntary_passes = self.voluntary_passes

        hands_to_play: int | None
        hands_to_play = self.hands_to_play

        points_limit: int | None
        points_limit = self.points_limit

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "hands_to_win": hands_to_win,
                "leftover_points": leftover_points,
                "opening_card": opening_card,
                "voluntary_passes": voluntary_passes,
                "hands_to_play": hands_to_play,
                "points_limit": points_limit,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        hands_to_win = d.pop("hands_to_win")

        leftover_points = check_leftover_points(d.pop("leftover_points"))

        opening_card = d.pop("opening_card")

        voluntary_passes = d.pop("voluntary_passes")

        def _parse_hands_to_play(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        hands_to_play = _parse_hands_to_play(d.pop("hands_to_play"))

        def _parse_points_limit(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        points_limit = _parse_points_limit(d.pop("points_limit"))

        rules = cls(
            hands_to_win=hands_to_win,
            leftover_points=leftover_points,
            opening_card=opening_card,
            voluntary_passes=voluntary_passes,
            hands_to_play=hands_to_play,
            points_limit=points_limit,
        )

        rules.additional_properties = d
        return rules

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
