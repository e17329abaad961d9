from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeVar, cast

from attrs import define as _attrs_define

from ..models.open_seats import OpenSeats, check_open_seats
from ..types import UNSET, Unset

T = TypeVar("T", bound="SocketDeal")


@_attrs_define
class SocketDeal:
    """
    Attributes:
        id (str): A random UUID. It is the request's idempotency key, and comes back in its answer.
        type_ (Literal['deal']):
        expected_version (int | None | Unset): The game's `version` as you last saw it. If it has moved on:
            `stale_version`.
        hands (list[list[str]] | None | Unset): Stacks the deal, for the host alone: one list a seat, the whole pack
            once, in sizes within one of each other.
        open_seats (None | OpenSeats | Unset): Drop the open seats, or put this bot in them. For the host, and after
            `patience_deadline` for any seat.
    """

    id: str
    type_: Literal["deal"]
    expected_version: int | None | Unset = UNSET
    hands: list[list[str]] | None | Unset = UNSET
    open_seats: None | OpenSeats | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        id = self.id

        type_ = self.type_

        expected_version: int | None | Unset
        if isinstance(self.expected_version, Unset):
            expected_version = UNSET
        else:
            expected_version = self.expected_version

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

        open_seats: None | str | Unset
        if isinstance(self.open_seats, Unset):
            open_seats = UNSET
        elif isinstance(self.open_seats, str):
            open_seats = self.open_seats
        else:
            open_seats = self.open_seats

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "id": id,
                "type": type_,
            }
        )
        if expected_version is not UNSET:
            field_dict["expected_version"] = expected_version
        if hands is not UNSET:
            field_dict["hands"] = hands
        if open_seats is not UNSET:
            field_dict["open_seats"] = open_seats

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        id = d.pop("id")

        type_ = cast(Literal["deal"], d.pop("type"))
        if type_ != "deal":
            raise ValueError(f"type must match const 'deal', got '{type_}'")

        def _parse_expected_version(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        expected_version = _parse_expected_version(d.pop("expected_version", UNSET))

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

        def _parse_open_seats(data: object) -> None | OpenSeats | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                open_seats_type_0 = check_open_seats(data)

                return open_seats_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | OpenSeats | Unset, data)

        open_seats = _parse_open_seats(d.pop("open_seats", UNSET))

        socket_deal = cls(
            id=id,
            type_=type_,
            expected_version=expected_version,
            hands=hands,
            open_seats=open_seats,
        )

        return socket_deal
