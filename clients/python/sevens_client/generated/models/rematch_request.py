from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="RematchRequest")


@_attrs_define
class RematchRequest:
    """
    Attributes:
        decline (bool | None | Unset): Give up the seat that the rematch has reserved for you.
    """

    decline: bool | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        decline: bool | None | Unset
        if isinstance(self.decline, Unset):
            decline = UNSET
        else:
            decline = self.decline

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if decline is not UNSET:
            field_dict["decline"] = decline

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_decline(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        decline = _parse_decline(d.pop("decline", UNSET))

        rematch_request = cls(
            decline=decline,
        )

        return rematch_request
