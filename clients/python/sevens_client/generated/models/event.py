from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.hand_result import HandResult
    from ..models.occupant import Occupant


T = TypeVar("T", bound="Event")


@_attrs_define
class Event:
    """
    Attributes:
        seq (int): From 1, with no gaps.
        type_ (str): `seat_changed`, `dealt`, `played`, `passed`, `hand_ended`, `game_ended`, `rematched`,
            `seats_dropped`, `clock_restarted` or `resigned`. More may be added.
        at (datetime.datetime): When it happened. For a turn that ran out, its deadline.
        hand_number (int | None): The hand that it is part of.
        seat (int | None): Who moved, dealt, resigned or won, or the seat that changed.
        card (None | str): For `played`.
        timed_out (bool): Whether the seat was away or out of time.
        stacked (bool): For `dealt`: whether the host chose the cards.
        occupant (None | Occupant): For `seat_changed`.
        result (HandResult | None): For `hand_ended`.
        dropped (list[int] | None): For `seats_dropped`: the numbers that they had.
    """

    seq: int
    type_: str
    at: datetime.datetime
    hand_number: int | None
    seat: int | None
    card: None | str
    timed_out: bool
    stacked: bool
    occupant: None | Occupant
    result: HandResult | None
    dropped: list[int] | None
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.hand_result import HandResult  # noqa: PLC0415
        from ..models.occupant import Occupant  # noqa: PLC0415

        seq = self.seq

        type_ = self.type_

        at = self.at.isoformat()

        hand_number: int | None
        hand_number = self.hand_number

        seat: int | None
        seat = self.seat

        card: None | str
        card = self.card

        timed_out = self.timed_out

        stacked = self.stacked

        occupant: dict[str, Any] | None
        if isinstance(self.occupant, Occupant):
            occupant = self.occupant.to_dict()
        else:
            occupant = self.occupant

        result: dict[str, Any] | None
        if isinstance(self.result, HandResult):
            result = self.result.to_dict()
        else:
            result = self.result

        dropped: list[int] | None
        if isinstance(self.dropped, list):
            dropped = self.dropped

        else:
            dropped = self.dropped

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "seq": seq,
                "type": type_,
                "at": at,
                "hand_number": hand_number,
                "seat": seat,
                "card": card,
                "timed_out": timed_out,
                "stacked": stacked,
                "occupant": occupant,
                "result": result,
                "dropped": dropped,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.hand_result import HandResult  # noqa: PLC0415
        from ..models.occupant import Occupant  # noqa: PLC0415

        d = dict(src_dict)
        seq = d.pop("seq")

        type_ = d.pop("type")

        at = datetime.datetime.fromisoformat(d.pop("at"))

        def _parse_hand_number(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        hand_number = _parse_hand_number(d.pop("hand_number"))

        def _parse_seat(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        seat = _parse_seat(d.pop("seat"))

        def _parse_card(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        card = _parse_card(d.pop("card"))

        timed_out = d.pop("timed_out")

        stacked = d.pop("stacked")

        def _parse_occupant(data: object) -> None | Occupant:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                occupant_type_0 = Occupant.from_dict(data)

                return occupant_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Occupant, data)

        occupant = _parse_occupant(d.pop("occupant"))

        def _parse_result(data: object) -> HandResult | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                result_type_0 = HandResult.from_dict(data)

                return result_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(HandResult | None, data)

        result = _parse_result(d.pop("result"))

        def _parse_dropped(data: object) -> list[int] | None:
            if data is None:
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                dropped_type_0 = cast(list[int], data)

                return dropped_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[int] | None, data)

        dropped = _parse_dropped(d.pop("dropped"))

        event = cls(
            seq=seq,
            type_=type_,
            at=at,
            hand_number=hand_number,
            seat=seat,
            card=card,
            timed_out=timed_out,
            stacked=stacked,
            occupant=occupant,
            result=result,
            dropped=dropped,
        )

        event.additional_properties = d
        return event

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
