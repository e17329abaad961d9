from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="HandRecord")


@_attrs_define
class HandRecord:
    """
    Attributes:
        dealer (int): Who dealt.
        stacked (bool): Whether the host chose the cards.
        cards (list[list[str]]): Each seat's cards, as dealt.
        moves (list[str]): Clockwise from whoever held the opening card.
        winner (int | None): The seat that went out. Null if a resignation ended the hand.
        points (list[int]): What each seat scored in this hand.
    """

    dealer: int
    stacked: bool
    cards: list[list[str]]
    moves: list[str]
    winner: int | None
    points: list[int]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        dealer = self.dealer

        stacked = self.stacked

        cards = []
        for cards_item_data in self.cards:
            cards_item = cards_item_data

            cards.append(cards_item)

        moves = self.moves

        winner: int | None
        winner = self.winner

        points = self.points

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "dealer": dealer,
                "stacked": stacked,
                "cards": cards,
                "moves": moves,
                "winner": winner,
                "points": points,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        dealer = d.pop("dealer")

        stacked = d.pop("stacked")

        cards = []
        _cards = d.pop("cards")
        for cards_item_data in _cards:
            cards_item = cast(list[str], cards_item_data)

            cards.append(cards_item)

        moves = cast(list[str], d.pop("moves"))

        def _parse_winner(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        winner = _parse_winner(d.pop("winner"))

        points = cast(list[int], d.pop("points"))

        hand_record = cls(
            dealer=dealer,
            stacked=stacked,
            cards=cards,
            moves=moves,
            winner=winner,
            points=points,
        )

        hand_record.additional_properties = d
        return hand_record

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
