from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.open_seats import OpenSeats, check_open_seats
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.house_rules import HouseRules
    from ..models.new_game_metadata import NewGameMetadata
    from ..models.new_seat import NewSeat
    from ..models.setup import Setup


T = TypeVar("T", bound="NewGame")


@_attrs_define
class NewGame:
    """
    Attributes:
        auto_pass (bool | None | Unset): Pass for a seat that has nothing to play. Not with `voluntary_passes`.
        absence_seconds (int | None | Unset): Turns presence on. A seat that is not connected for this long is marked
            away. In a ranked game it resigns, and in a quick match that has not started it is opened.
        ranked (bool | None | Unset): Seats get no hints and change no seats, and three time-outs in a row are a
            resignation. True by default with a `leaderboard`.
        private (bool | None | Unset): Reading needs a token or the app's key, and joining needs the host's token.
        leaderboard (None | str | Unset): For an app: the leaderboard in which the game counts.
        players (int | None | Unset): 4 by default, or the length of `seats`.
        seats (list[NewSeat] | None | Unset): By default, all are the creator's.
        rules (HouseRules | None | Unset):
        seed (int | None | str | Unset): Decides every deal. Random if unset or empty. One that can be guessed gives
            them away.
        dealer (int | None | Unset): The first dealer's seat. Cut for by default.
        auto_deal (bool | None | Unset): Deal as soon as no seat is open, and again after each hand.
        turn_seconds (int | None | Unset): The turn clock. A turn that runs out is played as `heuristic` would play it.
        metadata (NewGameMetadata | None | Unset): Your own ids, shown to the host and the app: 2 KiB in all.
        patience_seconds (int | None | Unset): After waiting this long, any seat may mark the seat on turn away, or deal
            with `open_seats`.
        start_after_seconds (int | None | Unset): Deal the first hand this long after creation, with whoever came.
        open_seats (None | OpenSeats | Unset): What that start does with the seats still open. `drop` by default.
        tag (None | str | Unset): Your own text, to list games by. Shown to the host and the app alone.
        setup (None | Setup | Unset): Deal the first hand, and make these moves. No seat may be open.
    """

    auto_pass: bool | None | Unset = UNSET
    absence_seconds: int | None | Unset = UNSET
    ranked: bool | None | Unset = UNSET
    private: bool | None | Unset = UNSET
    leaderboard: None | str | Unset = UNSET
    players: int | None | Unset = UNSET
    seats: list[NewSeat] | None | Unset = UNSET
    rules: HouseRules | None | Unset = UNSET
    seed: int | None | str | Unset = UNSET
    dealer: int | None | Unset = UNSET
    auto_deal: bool | None | Unset = UNSET
    turn_seconds: int | None | Unset = UNSET
    metadata: NewGameMetadata | None | Unset = UNSET
    patience_seconds: int | None | Unset = UNSET
    start_after_seconds: int | None | Unset = UNSET
    open_seats: None | OpenSeats | Unset = UNSET
    tag: None | str | Unset = UNSET
    setup: None | Setup | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.house_rules import HouseRules  # noqa: PLC0415
        from ..models.new_game_metadata import NewGameMetadata  # noqa: PLC0415
        from ..models.setup import Setup  # noqa: PLC0415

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

        players: int | None | Unset
        if isinstance(self.players, Unset):
            players = UNSET
        else:
            players = self.players

        seats: list[dict[str, Any]] | None | Unset
        if isinstance(self.seats, Unset):
            seats = UNSET
        elif isinstance(self.seats, list):
            seats = []
            for seats_type_0_item_data in self.seats:
                seats_type_0_item = seats_type_0_item_data.to_dict()
                seats.append(seats_type_0_item)

        else:
            seats = self.seats

        rules: dict[str, Any] | None | Unset
        if isinstance(self.rules, Unset):
            rules = UNSET
        elif isinstance(self.rules, HouseRules):
            rules = self.rules.to_dict()
        else:
            rules = self.rules

        seed: int | None | str | Unset
        if isinstance(self.seed, Unset):
            seed = UNSET
        else:
            seed = self.seed

        dealer: int | None | Unset
        if isinstance(self.dealer, Unset):
            dealer = UNSET
        else:
            dealer = self.dealer

        auto_deal: bool | None | Unset
        if isinstance(self.auto_deal, Unset):
            auto_deal = UNSET
        else:
            auto_deal = self.auto_deal

        turn_seconds: int | None | Unset
        if isinstance(self.turn_seconds, Unset):
            turn_seconds = UNSET
        else:
            turn_seconds = self.turn_seconds

        metadata: dict[str, Any] | None | Unset
        if isinstance(self.metadata, Unset):
            metadata = UNSET
        elif isinstance(self.metadata, NewGameMetadata):
            metadata = self.metadata.to_dict()
        else:
            metadata = self.metadata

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

        tag: None | str | Unset
        if isinstance(self.tag, Unset):
            tag = UNSET
        else:
            tag = self.tag

        setup: dict[str, Any] | None | Unset
        if isinstance(self.setup, Unset):
            setup = UNSET
        elif isinstance(self.setup, Setup):
            setup = self.setup.to_dict()
        else:
            setup = self.setup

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
        if players is not UNSET:
            field_dict["players"] = players
        if seats is not UNSET:
            field_dict["seats"] = seats
        if rules is not UNSET:
            field_dict["rules"] = rules
        if seed is not UNSET:
            field_dict["seed"] = seed
        if dealer is not UNSET:
            field_dict["dealer"] = dealer
        if auto_deal is not UNSET:
            field_dict["auto_deal"] = auto_deal
        if turn_seconds is not UNSET:
            field_dict["turn_seconds"] = turn_seconds
        if metadata is not UNSET:
            field_dict["metadata"] = metadata
        if patience_seconds is not UNSET:
            field_dict["patience_seconds"] = patience_seconds
        if start_after_seconds is not UNSET:
            field_dict["start_after_seconds"] = start_after_seconds
        if open_seats is not UNSET:
            field_dict["open_seats"] = open_seats
        if tag is not UNSET:
            field_dict["tag"] = tag
        if setup is not UNSET:
            field_dict["setup"] = setup

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.house_rules import HouseRules  # noqa: PLC0415
        from ..models.new_game_metadata import NewGameMetadata  # noqa: PLC0415
        from ..models.new_seat import NewSeat  # noqa: PLC0415
        from ..models.setup import Setup  # noqa: PLC0415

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

        def _parse_players(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        players = _parse_players(d.pop("players", UNSET))

        def _parse_seats(data: object) -> list[NewSeat] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                seats_type_0 = []
                _seats_type_0 = data
                for seats_type_0_item_data in _seats_type_0:
                    seats_type_0_item = NewSeat.from_dict(seats_type_0_item_data)

                    seats_type_0.append(seats_type_0_item)

                return seats_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[NewSeat] | None | Unset, data)

        seats = _parse_seats(d.pop("seats", UNSET))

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

        def _parse_seed(data: object) -> int | None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | str | Unset, data)

        seed = _parse_seed(d.pop("seed", UNSET))

        def _parse_dealer(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        dealer = _parse_dealer(d.pop("dealer", UNSET))

        def _parse_auto_deal(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        auto_deal = _parse_auto_deal(d.pop("auto_deal", UNSET))

        def _parse_turn_seconds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        turn_seconds = _parse_turn_seconds(d.pop("turn_seconds", UNSET))

        def _parse_metadata(data: object) -> NewGameMetadata | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                metadata_type_0 = NewGameMetadata.from_dict(data)

                return metadata_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(NewGameMetadata | None | Unset, data)

        metadata = _parse_metadata(d.pop("metadata", UNSET))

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

        def _parse_tag(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        tag = _parse_tag(d.pop("tag", UNSET))

        def _parse_setup(data: object) -> None | Setup | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                setup_type_0 = Setup.from_dict(data)

                return setup_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Setup | Unset, data)

        setup = _parse_setup(d.pop("setup", UNSET))

        new_game = cls(
            auto_pass=auto_pass,
            absence_seconds=absence_seconds,
            ranked=ranked,
            private=private,
            leaderboard=leaderboard,
            players=players,
            seats=seats,
            rules=rules,
            seed=seed,
            dealer=dealer,
            auto_deal=auto_deal,
            turn_seconds=turn_seconds,
            metadata=metadata,
            patience_seconds=patience_seconds,
            start_after_seconds=start_after_seconds,
            open_seats=open_seats,
            tag=tag,
            setup=setup,
        )

        return new_game
