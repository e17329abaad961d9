from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.new_occupant import NewOccupant


T = TypeVar("T", bound="ForkRequest")


@_attrs_define
class ForkRequest:
    """
    Attributes:
        at_version (int | None | Unset): The version to fork at. The latest by default.
        seats (list[NewOccupant] | None | Unset): Replaces the occupants, one for each seat. None may be open during a
            hand.
        private (bool | None | Unset): As on creation. True by default if the original is unfinished or private.
    """

    at_version: int | None | Unset = UNSET
    seats: list[NewOccupant] | None | Unset = UNSET
    private: bool | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        at_version: int | None | Unset
        if isinstance(self.at_version, Unset):
            at_version = UNSET
        else:
            at_version = self.at_version

        seats: list[dict[str, Any]] | None | Unset
        if isinstance(self.seats, Unset):
            seats = UNSET
        elif isinstance(self.seats, list):
            seats = []
            for seats_type_0_item_data in self.seats:
                seats_type_0_item = seats_type_0_item_data.to_dict()
                seats.append(seats_type_0_item)

        else:
            seats = self.seats

        private: bool | None | Unset
        if isinstance(self.private, Unset):
            private = UNSET
        else:
            private = self.private

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if at_version is not UNSET:
            field_dict["at_version"] = at_version
        if seats is not UNSET:
            field_dict["seats"] = seats
        if private is not UNSET:
            field_dict["private"] = private

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.new_occupant import NewOccupant  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_at_version(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        at_version = _parse_at_version(d.pop("at_version", UNSET))

        def _parse_seats(data: object) -> list[NewOccupant] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                seats_type_0 = []
                _seats_type_0 = data
                for seats_type_0_item_data in _seats_type_0:
                    seats_type_0_item = NewOccupant.from_dict(seats_type_0_item_data)

                    seats_type_0.append(seats_type_0_item)

                return seats_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[NewOccupant] | None | Unset, data)

        seats = _parse_seats(d.pop("seats", UNSET))

        def _parse_private(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        private = _parse_private(d.pop("private", UNSET))

        fork_request = cls(
            at_version=at_version,
            seats=seats,
            private=private,
        )

        return fork_request
