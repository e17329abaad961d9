from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.leftover_points import LeftoverPoints, check_leftover_points
from ..types import UNSET, Unset

T = TypeVar("T", bound="HouseRules")


@_attrs_define
class HouseRules:
    """
    Attributes:
        hands_to_win (int | None | Unset): Hands that win the game. 1 by default.
        leftover_points (LeftoverPoints | None | Unset): What a seat scores for the cards that it is left with. `none`
            by default.
        opening_card (None | str | Unset): The 7 that opens. `7D` by default.
        voluntary_passes (int | None | Unset): How often in a hand a seat may pass although it could play. 0 by default.
        hands_to_play (int | None | Unset): Makes it a match on points, which ends after this many hands. Needs leftover
            points. Null by default.
        points_limit (int | None | Unset): Makes it a match on points, which ends when a seat has this many, or after 50
            hands. Needs leftover points. Null by default.
    """

    hands_to_win: int | None | Unset = UNSET
    leftover_points: LeftoverPoints | None | Unset = UNSET
    opening_card: None | str | Unset = UNSET
    voluntary_passes: int | None | Unset = UNSET
    hands_to_play: int | None | Unset = UNSET
    points_limit: int | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        hands_to_win: int | None | Unset
        if isinstance(self.hands_to_win, Unset):
            hands_to_win = UNSET
        else:
            hands_to_win = self.hands_to_win

        leftover_points: None | str | Unset
        if isinstance(self.leftover_points, Unset):
            leftover_points = UNSET
        elif isinstance(self.leftover_points, str):
            leftover_points = self.leftover_points
        else:
            leftover_points = self.leftover_points

        opening_card: None | str | Unset
        if isinstance(self.opening_card, Unset):
            opening_card = UNSET
        else:
            opening_card = self.opening_card

        voluntary_passes: int | None | Unset
        if isinstance(self.voluntary_passes, Unset):
            voluntary_passes = UNSET
        else:
            voluntary_passes = self.voluntary_passes

        hands_to_play: int | None | Unset
        if isinstance(self.hands_to_play, Unset):
            hands_to_play = UNSET
        else:
            hands_to_play = self.hands_to_play

        points_limit: int | None | Unset
        if isinstance(self.points_limit, Unset):
            points_limit = UNSET
        else:
            points_limit = self.points_limit

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if hands_to_win is not UNSET:
            field_dict["hands_to_win"] = hands_to_win
        if leftover_points is not UNSET:
            field_dict["leftover_points"] = leftover_points
        if opening_card is not UNSET:
            field_dict["opening_card"] = opening_card
        if voluntary_passes is not UNSET:
            field_dict["voluntary_passes"] = voluntary_passes
        if hands_to_play is not UNSET:
            field_dict["hands_to_play"] = hands_to_play
        if points_limit is not UNSET:
            field_dict["points_limit"] = points_limit

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_hands_to_win(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        hands_to_win = _parse_hands_to_win(d.pop("hands_to_win", UNSET))

        def _parse_leftover_points(data: object) -> LeftoverPoints | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                leftover_points_type_0 = check_leftover_points(data)

                return leftover_points_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(LeftoverPoints | None | Unset, data)

        leftover_points = _parse_leftover_points(d.pop("leftover_points", UNSET))

        def _parse_opening_card(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        opening_card = _parse_opening_card(d.pop("opening_card", UNSET))

        def _parse_voluntary_passes(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        voluntary_passes = _parse_voluntary_passes(d.pop("voluntary_passes", UNSET))

        def _parse_hands_to_play(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        hands_to_play = _parse_hands_to_play(d.pop("hands_to_play", UNSET))

        def _parse_points_limit(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        points_limit = _parse_points_limit(d.pop("points_limit", UNSET))

        house_rules = cls(
            hands_to_win=hands_to_win,
            leftover_points=leftover_points,
            opening_card=opening_card,
            voluntary_passes=voluntary_passes,
            hands_to_play=hands_to_play,
            points_limit=points_limit,
        )

        return house_rules
