from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Layout")


@_attrs_define
class Layout:
    """
    Attributes:
        clubs (list[str]): The row, from low to high.
        diamonds (list[str]): The row, from low to high.
        hearts (list[str]): The row, from low to high.
        spades (list[str]): The row, from low to high.
    """

    clubs: list[str]
    diamonds: list[str]
    hearts: list[str]
    spades: list[str]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        clubs = self.clubs

        diamonds = self.diamonds

        hearts = self.hearts

        spades = self.spades

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "clubs": clubs,
                "diamonds": diamonds,
                "hearts": hearts,
                "spades": spades,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        clubs = cast(list[str], d.pop("clubs"))

        diamonds = cast(list[str], d.pop("diamonds"))

        hearts = cast(list[str], d.pop("hearts"))

        spades = cast(list[str], d.pop("spades"))

        layout = cls(
            clubs=clubs,
            diamonds=diamonds,
            hearts=hearts,
            spades=spades,
        )

        layout.additional_properties = d
        return layout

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
