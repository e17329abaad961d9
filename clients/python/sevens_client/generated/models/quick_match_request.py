from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.open_seats import OpenSeats, check_open_seats
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.house_rules import HouseRules


T = TypeVar("T", bound="QuickMatchRequest")


@_attrs_define
class QuickMatchRequest:
    """
    Attributes:
        auto_pass (bool | None | Unset): Pass for a seat that has nothing to play. Not with `voluntary_passes`.
        absence_seconds (int | None | Unset): Turns presence on. A seat that is not connected for this long is marked
            away. In a ranked game it resigns, and in a quick match that has not started it is opened.
        ranked (bool | None | Unset): Seats get no hints and change no seats, and three time-outs in a row are a
            resignation. True by default with a `leaderboard`.
        private (bool | None | Unset): Reading needs a token or the app's key, and joining needs the host's token.
        leaderboard (None | str | Unset): For an app: the leaderboard in which the game counts.
        queue (None | str | Unset): Only callers with the same queue meet. It is the game's `tag`.
        name (None | str | Unset): What others see.
        user_id (None | str | Unset): For an app: a user who is still waiting gets the same seat again.
        players (int | None | Unset): 4 by default.
        rules (HouseRules | None | Unset):
        turn_seconds (int | None | Unset): The turn clock. A turn that runs out is played as `heuristic` would play it.
        patience_seconds (int | None | Unset): As on creation. By default 60, or `turn_seconds` if that is longer.
        start_after_seconds (int | None | Unset): As on creation, but 60 by default.
        open_seats (None | OpenSeats | Unset): What that start does with the seats still open. `drop` by default.
    """

    auto_pass: bool | None | Unset = UNSET
    absence_seconds: int | None | Unset = UNSET
    ranked: bool | None | Unset = UNSET
    private: bool | None | Unset = UNSET
    leaderboard: None | str | Unset = UNSET
    queue: None | str | Unset = UNSET
    name: None | str | Unset = UNSET
    user_id: None | str | Unset = UNSET
    players: int | None | Unset = UNSET
    rules: HouseRules | None | Unset = UNSET
    turn_seconds: int | None | Unset = UNSET
    patience_seconds: int | None | Unset = UNSET
    start_after_seconds: int | None | Unset = UNSET
    open_seats: None | OpenSeats | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.house_rules import HouseRules  # noqa: PLC0415

        auto_pass: bool | None | Unset
        if isinstance(self.auto_pass, Unset):
            auto_pass = UNSET
        else:
            auto_pass = self.auto_pass

        absence_seconds: int | None | Unset
        if isinstance(self.absence_seconds, Unset):
            absence_seconds = UNSET
        else:
            absence_seconds = self.absence_seconds

        ranked: bool | None | Unset
        if isinstance(self.ranked, Unset):
            ranked = UNSET
        else:
            ranked = self.ranked

        private: bool | None | Unset
        if isinstance(self.private, Unset):
            private = UNSET
        else:
            private = self.private

        leaderboard: None | str | Unset
        if isinstance(self.leaderboard, Unset):
            leaderboard = UNSET
        else:
            leaderboard = self.leaderboard

        queue: None | str | Unset
        if isinstance(self.queue, Unset):
            queue = UNSET
        else:
            queue = self.queue

        name: None | str | Unset
        if isinstance(self.name, Unset):
            name = UNSET
        else:
            name = self.name

        user_id: None | str | Unset
        if isinstance(self.user_id, Unset):
            user_id = UNSET
        else:
            user_id = self.user_id

        players: int | None | Unset
        if isinstance(self.players, Unset):
            players = UNSET
        else:
            players = self.players

        rules: dict[str, Any] | None | Unset
        if isinstance(self.rules, Unset):
            rules = UNSET
        elif isinstance(self.rules, HouseRules):
            rules = self.rules.to_dict()
        else:
            rules = self.rules

        turn_seconds: int | None | Unset
        if isinstance(self.turn_seconds, Unset):
            turn_seconds = UNSET
        else:
            turn_seconds = self.turn_seconds

        patience_seconds: int | None | Unset
        if isinstance(self.patience_seconds, Unset):
            patience_seconds = UNSET
        else:
            patience_seconds = self.patience_seconds

        start_after_seconds: int | None | Unset
        if isinstance(self.start_after_seconds, Unset):
            start_after_seconds = UNSET
        else:
            start_after_seconds = self.start_after_seconds

        open_seats: None | str | Unset
        if isinstance(self.open_seats, Unset):
            open_seats = UNSET
        elif isinstance(self.open_seats, str):
            open_seats = self.open_seats
        else:
            open_seats = self.open_seats

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if auto_pass is not UNSET:
            field_dict["auto_pass"] = auto_pass
        if absence_seconds is not UNSET:
            field_dict["absence_seconds"] = absence_seconds
        if ranked is not UNSET:
            field_dict["ranked"] = ranked
        if private is not UNSET:
            field_dict["private"] = private
        if leaderboard is not UNSET:
            field_dict["leaderboard"] = leaderboard
        if queue is not UNSET:
            field_dict["queue"] = queue
        if name is not UNSET:
            field_dict["name"] = name
        if user_id is not UNSET:
            field_dict["user_id"] = user_id
        if players is not UNSET:
            field_dict["players"] = players
        if rules is not UNSET:
            field_dict["rules"] = rules
        if turn_seconds is not UNSET:
            field_dict["turn_seconds"] = turn_seconds
        if patience_seconds is not UNSET:
            field_dict["patience_seconds"] = patience_seconds
        if start_after_seconds is not UNSET:
            field_dict["start_after_seconds"] = start_after_seconds
        if open_seats is not UNSET:
            field_dict["open_seats"] = open_seats

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.house_rules import HouseRules  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_auto_pass(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        auto_pass = _parse_auto_pass(d.pop("auto_pass", UNSET))

        def _parse_absence_seconds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        absence_seconds = _parse_absence_seconds(d.pop("absence_seconds", UNSET))

        def _parse_ranked(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        ranked = _parse_ranked(d.pop("ranked", UNSET))

        def _parse_private(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        private = _parse_private(d.pop("private", UNSET))

        def _parse_leaderboard(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        leaderboard = _parse_leaderboard(d.pop("leaderboard", UNSET))

        def _parse_queue(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        queue = _parse_queue(d.pop("queue", UNSET))

        def _parse_name(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        name = _parse_name(d.pop("name", UNSET))

        def _parse_user_id(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        user_id = _parse_user_id(d.pop("user_id", UNSET))

        def _parse_players(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        players = _parse_players(d.pop("players", UNSET))

        def _parse_rules(data: object) -> HouseRules | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                rules_type_0 = HouseRules.from_dict(data)

                return rules_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(HouseRules | None | Unset, data)

        rules = _parse_rules(d.pop("rules", UNSET))

        def _parse_turn_seconds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        turn_seconds = _parse_turn_seconds(d.pop("turn_seconds", UNSET))

        def _parse_patience_seconds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        patience_seconds = _parse_patience_seconds(d.pop("patience_seconds", UNSET))

        def _parse_start_after_seconds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        start_after_seconds = _parse_start_after_seconds(d.pop("start_after_seconds", UNSET))

        def _parse_open_seats(data: object) -> None | OpenSeats | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                open_seats_type_0 = check_open_seats(data)

                return open_seats_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | OpenSeats | Unset, data)

        open_seats = _parse_open_seats(d.pop("open_seats", UNSET))

        quick_match_request = cls(
            auto_pass=auto_pass,
            absence_seconds=absence_seconds,
            ranked=ranked,
            private=private,
            leaderboard=leaderboard,
            queue=queue,
            name=name,
            user_id=user_id,
            players=players,
            rules=rules,
            turn_seconds=turn_seconds,
            patience_seconds=patience_seconds,
            start_after_seconds=start_after_seconds,
            open_seats=open_seats,
        )

        return quick_match_request
