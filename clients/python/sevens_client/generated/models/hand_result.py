from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="HandResult")


@_attrs_define
class HandResult:
    """
    Attributes:
        hand_number (int): From 1.
        winner (int): The seat that went out.
        last_card (str): The card that it went out with.
        cards_left (list[list[str]]): What each seat still held.
        points (list[int]): What each seat scored in this hand alone.
    """

    hand_number: int
    winner: int
    last_card: str
    cards_left: list[list[str]]
    points: list[int]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        hand_number = self.hand_number

        winner = self.winner

        last_card = self.last_card

        cards_left = []
        for cards_left_item_data in self.cards_left:
            cards_left_item = cards_left_item_data

            cards_left.append(cards_left_item)

        points = self.points

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "hand_number": hand_number,
                "winner": winner,
                "last_card": last_card,
                "cards_left": cards_left,
                "points": points,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        hand_number = d.pop("hand_number")

        winner = d.pop("winner")

        last_card = d.pop("last_card")

        cards_left = []
        _cards_left = d.pop("cards_left")
        for cards_left_item_data in _cards_left:
            cards_left_item = cast(list[str], cards_left_item_data)

            cards_left.append(cards_left_item)

        points = cast(list[int], d.pop("points"))

        hand_result = cls(
            hand_number=hand_number,
            winner=winner,
            last_card=last_card,
            cards_left=cards_left,
            points=points,
        )

        hand_result.additional_properties = d
        return hand_result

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
