from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

if TYPE_CHECKING:
    from ..models.batch_move import BatchMove


T = TypeVar("T", bound="Batch")


@_attrs_define
class Batch:
    """
    Attributes:
        moves (list[BatchMove]): At most one for each game.
    """

    moves: list[BatchMove]

    def to_dict(self) -> dict[str, Any]:
        moves = []
        for moves_item_data in self.moves:
            moves_item = moves_item_data.to_dict()
            moves.append(moves_item)

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "moves": moves,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.batch_move import BatchMove  # noqa: PLC0415

        d = dict(src_dict)
        moves = []
        _moves = d.pop("moves")
        for moves_item_data in _moves:
            moves_item = BatchMove.from_dict(moves_item_data)

            moves.append(moves_item)

        batch = cls(
            moves=moves,
        )

        return batch
