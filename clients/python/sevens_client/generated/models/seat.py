from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Seat")


@_attrs_define
class Seat:
    """
    Attributes:
        name (None | str): As the player gave it. Show it as text.
        bot (None | str): The built-in bot in this seat. More may be added.
        open_ (bool): Whether anyone may join in this seat.
        missed_turns (int): Turns played for it, because it was away or out of time.
        resigned (bool): Whether `heuristic` has the seat for good. Its wins are the bot's.
        user_id (None | str): The app's own. Shown to the host and the app alone.
        reserved (bool): Whether it is kept for a person who has not yet agreed to play.
        connected (bool | None): Null for a bot, an open seat, or without `absence_seconds`.
        away (bool): Whether `heuristic` is playing its turns for now.
        seat (int): From 0, clockwise.
        card_count (int): How many cards it holds.
        cards (list[str] | None): Shown to the host and to this seat.
        passes_left (int | None): Voluntary passes. Shown to the host and to this seat.
        hands_won (int): In this game.
        points (int): The tally of leftover points. Lower is better.
    """

    name: None | str
    bot: None | str
    open_: bool
    missed_turns: int
    resigned: bool
    user_id: None | str
    reserved: bool
    connected: bool | None
    away: bool
    seat: int
    card_count: int
    cards: list[str] | None
    passes_left: int | None
    hands_won: int
    points: int
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        name: None | str
        name = self.name

        bot: None | str
        bot = self.bot

        open_ = self.open_

        missed_turns = self.missed_turns

        resigned = self.resigned

        user_id: None | str
        user_id = self.user_id

        reserved = self.reserved

        connected: bool | None
        connected = self.connected

        away = self.away

        seat = self.seat

        card_count = self.card_count

        cards: list[str] | None
        if isinstance(self.cards, list):
            cards = self.cards

        else:
            cards = self.cards

        passes_left: int | None
        passes_left = self.passes_left

        hands_won = self.hands_won

        points = self.points

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "name": name,
                "bot": bot,
                "open": open_,
                "missed_turns": missed_turns,
                "resigned": resigned,
                "user_id": user_id,
                "reserved": reserved,
                "connected": connected,
                "away": away,
                "seat": seat,
                "card_count": card_count,
                "cards": cards,
                "passes_left": passes_left,
                "hands_won": hands_won,
                "points": points,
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

        def _parse_user_id(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        user_id = _parse_user_id(d.pop("user_id"))

        reserved = d.pop("reserved")

        def _parse_connected(data: object) -> bool | None:
            if data is None:
                return data
            return cast(bool | None, data)

        connected = _parse_connected(d.pop("connected"))

        away = d.pop("away")

        seat = d.pop("seat")

        card_count = d.pop("card_count")

        def _parse_cards(data: object) -> list[str] | None:
            if data is None:
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                cards_type_0 = cast(list[str], data)

                return cards_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None, data)

        cards = _parse_cards(d.pop("cards"))

        def _parse_passes_left(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        passes_left = _parse_passes_left(d.pop("passes_left"))

        hands_won = d.pop("hands_won")

        points = d.pop("points")

        seat = cls(
            name=name,
            bot=bot,
            open_=open_,
            missed_turns=missed_turns,
            resigned=resigned,
            user_id=user_id,
            reserved=reserved,
            connected=connected,
            away=away,
            seat=seat,
            card_count=card_count,
            cards=cards,
            passes_left=passes_left,
            hands_won=hands_won,
            points=points,
        )

        seat.additional_properties = d
        return seat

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
