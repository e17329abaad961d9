from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.bot_name import BotName, check_bot_name
from ..types import UNSET, Unset

T = TypeVar("T", bound="SeatChange")


@_attrs_define(repr=False)
class SeatChange:
    """
    Attributes:
        expected_version (int | None | Unset): The game's `version` as you last saw it. If it has moved on:
            `stale_version`.
        name (None | str | Unset): What others see.
        bot (BotName | None | Unset): Hands the seat to a bot, or with null, back to a person.
        open_ (bool | None | Unset): Lets anyone join in this seat. Not during a hand, and not with `bot`.
        new_token (bool | None | Unset): Revokes the seat's token and returns a new one. For the host alone.
        away (bool | None | Unset): While true, `heuristic` plays the seat's turns at once. The token stays good.
        user_id (None | str | Unset): Your own id for the person. Set by the host, and shown to it and the app.
    """

    expected_version: int | None | Unset = UNSET
    name: None | str | Unset = UNSET
    bot: BotName | None | Unset = UNSET
    open_: bool | None | Unset = UNSET
    new_token: bool | None | Unset = UNSET
    away: bool | None | Unset = UNSET
    user_id: None | str | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        expected_version: int | None | Unset
        if isinstance(self.expected_version, Unset):
            expected_version = UNSET
        else:
            expected_version = self.expected_version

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

        new_token: bool | None | Unset
        if isinstance(self.new_token, Unset):
            new_token = UNSET
        else:
            new_token = self.new_token

        away: bool | None | Unset
        if isinstance(self.away, Unset):
            away = UNSET
        else:
            away = self.away

        user_id: None | str | Unset
        if isinstance(self.user_id, Unset):
            user_id = UNSET
        else:
            user_id = self.user_id

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if expected_version is not UNSET:
            field_dict["expected_version"] = expected_version
        if name is not UNSET:
            field_dict["name"] = name
        if bot is not UNSET:
            field_dict["bot"] = bot
        if open_ is not UNSET:
            field_dict["open"] = open_
        if new_token is not UNSET:
            field_dict["new_token"] = new_token
        if away is not UNSET:
            field_dict["away"] = away
        if user_id is not UNSET:
            field_dict["user_id"] = user_id

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_expected_version(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        expected_version = _parse_expected_version(d.pop("expected_version", UNSET))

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

        def _parse_new_token(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        new_token = _parse_new_token(d.pop("new_token", UNSET))

        def _parse_away(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        away = _parse_away(d.pop("away", UNSET))

        def _parse_user_id(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        user_id = _parse_user_id(d.pop("user_id", UNSET))

        seat_change = cls(
            expected_version=expected_version,
            name=name,
            bot=bot,
            open_=open_,
            new_token=new_token,
            away=away,
            user_id=user_id,
        )

        return seat_change
