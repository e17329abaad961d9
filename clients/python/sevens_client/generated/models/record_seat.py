from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="RecordSeat")


@_attrs_define
class RecordSeat:
    """
    Attributes:
        name (None | str): As the player gave it. Show it as text.
        bot (None | str): The built-in bot in this seat. More may be added.
        open_ (bool): Whether anyone may join in this seat.
        missed_turns (int): Turns played for it, because it was away or out of time.
        resigned (bool): Whether `heuristic` has the seat for good. Its wins are the bot's.
    """

    name: None | str
    bot: None | str
    open_: bool
    missed_turns: int
    resigned: bool
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        name: None | str
        name = self.name

        bot: None | str
        bot = self.bot

        open_ = self.open_

        missed_turns = self.missed_turns

        resigned = self.resigned

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "name": name,
                "bot": bot,
                "open": open_,
                "missed_turns": missed_turns,
                "resigned": resigned,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_name(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        name = _parse_name(d.pop("name"))

        def _parse_bot(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        bot = _parse_bot(d.pop("bot"))

        open_ = d.pop("open")

        missed_turns = d.pop("missed_turns")

        resigned = d.pop("resigned")

        record_seat = cls(
            name=name,
            bot=bot,
            open_=open_,
            missed_turns=missed_turns,
            resigned=resigned,
        )

        record_seat.additional_properties = d
        return record_seat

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
