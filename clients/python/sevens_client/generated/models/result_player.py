from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="ResultPlayer")


@_attrs_define
class ResultPlayer:
    """
    Attributes:
        seat (int): From 0, clockwise.
        user_id (None | str): The app's own. Null for a bot, and once the user is erased.
        name (None | str): The last that the player had in this seat. Show it as text.
        bot (None | str): The built-in bot. More may be added.
        won (bool): Whether this player held the winning seat at the end.
        left (bool): Whether the player resigned, or gave up or lost the seat.
        hands_won (int): While this player held the seat.
        points (int): Leftover points, while this player held the seat.
        missed_turns (int): Turns played for this player, who was away or out of time.
    """

    seat: int
    user_id: None | str
    name: None | str
    bot: None | str
    won: bool
    left: bool
    hands_won: int
    points: int
    missed_turns: int
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        seat = self.seat

        user_id: None | str
        user_id = self.user_id

        name: None | str
        name = self.name

        bot: None | str
        bot = self.bot

        won = self.won

        left = self.left

        hands_won = self.hands_won

        points = self.points

        missed_turns = self.missed_turns

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "seat": seat,
                "user_id": user_id,
                "name": name,
                "bot": bot,
                "won": won,
                "left": left,
                "hands_won": hands_won,
                "points": points,
                "missed_turns": missed_turns,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        seat = d.pop("seat")

        def _parse_user_id(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        user_id = _parse_user_id(d.pop("user_id"))

        def _parse_name(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        name = _parse_name(d.pop("name"))

        def _parse_bot(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        bot = _parse_bot(d.pop("bot"))

        won = d.pop("won")

        left = d.pop("left")

        hands_won = d.pop("hands_won")

        points = d.pop("points")

        missed_turns = d.pop("missed_turns")

        result_player = cls(
            seat=seat,
            user_id=user_id,
            name=name,
            bot=bot,
            won=won,
            left=left,
            hands_won=hands_won,
            points=points,
            missed_turns=missed_turns,
        )

        result_player.additional_properties = d
        return result_player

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
