from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

T = TypeVar("T", bound="BulkRecords")


@_attrs_define
class BulkRecords:
    """
    Attributes:
        game_ids (list[str]): All different.
    """

    game_ids: list[str]

    def to_dict(self) -> dict[str, Any]:
        game_ids = self.game_ids

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "game_ids": game_ids,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        game_ids = cast(list[str], d.pop("game_ids"))

        bulk_records = cls(
            game_ids=game_ids,
        )

        return bulk_records
