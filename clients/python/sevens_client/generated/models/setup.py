from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Setup")


@_attrs_define
class Setup:
    """
    Attributes:
        hands (list[list[str]] | None | Unset): Stacks the deal: one list a seat, the whole pack once, in sizes within
            one of each other.
        moves (list[str] | None | Unset): The hand's first moves, by every seat, from the opening card.
    """

    hands: list[list[str]] | None | Unset = UNSET
    moves: list[str] | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        hands: list[list[str]] | None | Unset
        if isinstance(self.hands, Unset):
            hands = UNSET
        elif isinstance(self.hands, list):
            hands = []
            for hands_type_0_item_data in self.hands:
                hands_type_0_item = hands_type_0_item_data

                hands.append(hands_type_0_item)

        else:
            hands = self.hands

        moves: list[str] | None | Unset
        if isinstance(self.moves, Unset):
            moves = UNSET
        elif isinstance(self.moves, list):
            moves = self.moves

        else:
            moves = self.moves

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if hands is not UNSET:
            field_dict["hands"] = hands
        if moves is not UNSET:
            field_dict["moves"] = moves

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_hands(data: object) -> list[list[str]] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                hands_type_0 = []
                _hands_type_0 = data
                for hands_type_0_item_data in _hands_type_0:
                    hands_type_0_item = cast(list[str], hands_type_0_item_data)

                    hands_type_0.append(hands_type_0_item)

                return hands_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[list[str]] | None | Unset, data)

        hands = _parse_hands(d.pop("hands", UNSET))

        def _parse_moves(data: object) -> list[str] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                moves_type_0 = cast(list[str], data)

                return moves_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None | Unset, data)

        moves = _parse_moves(d.pop("moves", UNSET))

        setup = cls(
            hands=hands,
            moves=moves,
        )

        return setup
