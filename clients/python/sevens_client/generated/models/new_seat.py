from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.bot_name import BotName, check_bot_name
from ..types import UNSET, Unset

T = TypeVar("T", bound="NewSeat")


@_attrs_define
class NewSeat:
    """
    Attributes:
        name (None | str | Unset): What others see.
        bot (BotName | None | Unset): A built-in bot to play this seat.
        open_ (bool | None | Unset): Whether anyone may join in this seat. Not with `bot`.
        user_id (None | str | Unset): Your own id for the person. Set by the host, and shown to it and the app.
        reserved (bool | None | Unset): Keeps the seat for this `user_id`, until the host joins for that user.
    """

    name: None | str | Unset = UNSET
    bot: BotName | None | Unset = UNSET
    open_: bool | None | Unset = UNSET
    user_id: None | str | Unset = UNSET
    reserved: bool | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        name: None | str | Unset
        if isinstance(self.name, Unset):
            name = UNSET
        else:
            name = self.name

        bot: None | str | Unset
        if isinstance(self.bot, Unset):
            bot = UNSET
        elif isinstance(self.bot, str):
            bot = self.bot
        else:
            bot = self.bot

        open_: bool | None | Unset
        if isinstance(self.open_, Unset):
            open_ = UNSET
        else:
            open_ = self.open_

        user_id: None | str | Unset
        if isinstance(self.user_id, Unset):
            user_id = UNSET
        else:
            user_id = self.user_id

        reserved: bool | None | Unset
        if isinstance(self.reserved, Unset):
            reserved = UNSET
        else:
            reserved = self.reserved

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if name is not UNSET:
            field_dict["name"] = name
        if bot is not UNSET:
            field_dict["bot"] = bot
        if open_ is not UNSET:
            field_dict["open"] = open_
        if user_id is not UNSET:
            field_dict["user_id"] = user_id
        if reserved is not UNSET:
            field_dict["reserved"] = reserved

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_name(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        name = _parse_name(d.pop("name", UNSET))

        def _parse_bot(data: object) -> BotName | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                bot_type_0 = check_bot_name(data)

                return bot_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(BotName | None | Unset, data)

        bot = _parse_bot(d.pop("bot", UNSET))

        def _parse_open_(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        open_ = _parse_open_(d.pop("open", UNSET))

        def _parse_user_id(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        user_id = _parse_user_id(d.pop("user_id", UNSET))

        def _parse_reserved(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        reserved = _parse_reserved(d.pop("reserved", UNSET))

        new_seat = cls(
            name=name,
            bot=bot,
            open_=open_,
            user_id=user_id,
            reserved=reserved,
        )

        return new_seat
