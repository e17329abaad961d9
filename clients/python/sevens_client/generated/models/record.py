from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.hand_record import HandRecord
    from ..models.record_rules import RecordRules
    from ..models.record_seat import RecordSeat


T = TypeVar("T", bound="Record")


@_attrs_define
class Record:
    """
    Attributes:
        format_ (int): 1; 2 if `rules` has an optional field; 3 if ended by resignation.
        id (str): The game's `id`.
        rules (RecordRules):
        seats (list[RecordSeat]): Who sits where now.
        seed (None | str): As in your view of the game.
        winner (int | None): The seat that won the game.
        ended_by (None | str): `play` or `resignation`, once the game is finished.
        hands (list[HandRecord]): The finished hands, and any that was interrupted.
    """

    format_: int
    id: str
    rules: RecordRules
    seats: list[RecordSeat]
    seed: None | str
    winner: int | None
    ended_by: None | str
    hands: list[HandRecord]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        format_ = self.format_

        id = self.id

        rules = self.rules.to_dict()

        seats = []
        for seats_item_data in self.seats:
            seats_item = seats_item_data.to_dict()
            seats.append(seats_item)

        seed: None | str
        seed = self.seed

        winner: int | None
        winner = self.winner

        ended_by: None | str
        ended_by = self.ended_by

        hands = []
        for hands_item_data in self.hands:
            hands_item = hands_item_data.to_dict()
            hands.append(hands_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "format": format_,
                "id": id,
                "rules": rules,
                "seats": seats,
                "seed": seed,
                "winner": winner,
                "ended_by": ended_by,
                "hands": hands,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.hand_record import HandRecord  # noqa: PLC0415
        from ..models.record_rules import RecordRules  # noqa: PLC0415
        from ..models.record_seat import RecordSeat  # noqa: PLC0415

        d = dict(src_dict)
        format_ = d.pop("format")

        id = d.pop("id")

        rules = RecordRules.from_dict(d.pop("rules"))

        seats = []
        _seats = d.pop("seats")
        for seats_item_data in _seats:
            seats_item = RecordSeat.from_dict(seats_item_data)

            seats.append(seats_item)

        def _parse_seed(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        seed = _parse_seed(d.pop("seed"))

        def _parse_winner(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        winner = _parse_winner(d.pop("winner"))

        def _parse_ended_by(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        ended_by = _parse_ended_by(d.pop("ended_by"))

        hands = []
        _hands = d.pop("hands")
        for hands_item_data in _hands:
            hands_item = HandRecord.from_dict(hands_item_data)

            hands.append(hands_item)

        record = cls(
            format_=format_,
            id=id,
            rules=rules,
            seats=seats,
            seed=seed,
            winner=winner,
            ended_by=ended_by,
            hands=hands,
        )

        record.additional_properties = d
        return record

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
