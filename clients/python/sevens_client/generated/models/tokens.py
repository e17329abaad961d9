from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Tokens")


@_attrs_define(repr=False)
class Tokens:
    """
    Attributes:
        host_token (str): Sees every hand, and moves for any seat.
        seat_tokens (list[None | str]): Null for a bot or an open seat.
    """

    host_token: str
    seat_tokens: list[None | str]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        host_token = self.host_token

        seat_tokens = []
        for seat_tokens_item_data in self.seat_tokens:
            seat_tokens_item: None | str
            seat_tokens_item = seat_tokens_item_data
            seat_tokens.append(seat_tokens_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "host_token": host_token,
                "seat_tokens": seat_tokens,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        host_token = d.pop("host_token")

        seat_tokens = []
        _seat_tokens = d.pop("seat_tokens")
        for seat_tokens_item_data in _seat_tokens:

            def _parse_seat_tokens_item(data: object) -> None | str:
                if data is None:
                    return data
                return cast(None | str, data)

            seat_tokens_item = _parse_seat_tokens_item(seat_tokens_item_data)

            seat_tokens.append(seat_tokens_item)

        tokens = cls(
            host_token=host_token,
            seat_tokens=seat_tokens,
        )

        tokens.additional_properties = d
        return tokens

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
