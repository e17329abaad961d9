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


T = TypeVar("T", bound="NewGame")


@_attrs_define
class NewGame:
    """
    Attributes:
        players (int | Unset): 4 by default, or the length of `seats`.
        seats (list[NewSeat] | Unset): By default, all are the creator's.
        rules (HouseRules | Unset):
        seed (int | None | str | Unset): Decides every deal. Random by default. One that can be guessed gives the deals
            away.
        dealer (int | None | Unset): The first dealer's seat. Cut for by default.
        auto_deal (bool | Unset): Deal as soon as no seat is open, and again after each hand.
        auto_pass (bool | Unset): Pass for a seat that has nothing to play. Not with `voluntary_passes`.
        turn_seconds (int | None | Unset): The turn clock. A turn that runs out is played as `heuristic` would play it.
        patience_seconds (int | None | Unset): After waiting this long, any seat may mark the seat on turn away, or deal
            with `open_seats`.
        start_after_seconds (int | None | Unset): Deal the first hand this long after creation, with whoever came.
        open_seats (None | OpenSeats | Unset): What that start does with the seats still open. `drop` by default.
        tag (None | str | Unset): Your own text, to list games by. Shown to the host and the app alone.
        metadata (NewGameMetadata | Unset): Your own ids, shown to the host alone: 2 KiB in all.
    """

    players: int | Unset = UNSET
    seats: list[NewSeat] | Unset = UNSET
    rules: HouseRules | Unset = UNSET
    seed: int | None | str | Unset = UNSET
    dealer: int | None | Unset = UNSET
    auto_deal: bool | Unset = UNSET
    auto_pass: bool | Unset = UNSET
    turn_seconds: int | None | Unset = UNSET
    patience_seconds: int | None | Unset = UNSET
    start_after_seconds: int | None | Unset = UNSET
    open_seats: None | OpenSeats | Unset = UNSET
    tag: None | str | Unset = UNSET
    metadata: NewGameMetadata | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        players = self.players

        seats: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.seats, Unset):
            seats = []
            for seats_item_data in self.seats:
                seats_item = seats_item_data.to_dict()
                seats.append(seats_item)

        rules: dict[str, Any] | Unset = UNSET
        if not isinstance(self.rules, Unset):
            rules = self.rules.to_dict()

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

        auto_deal = self.auto_deal

        auto_pass = self.auto_pass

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

        tag: None | str | Unset
        if isinstance(self.tag, Unset):
            tag = UNSET
        else:
            tag = self.tag

        metadata: dict[str, Any] | Unset = UNSET
        if not isinstance(self.metadata, Unset):
            metadata = self.metadata.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update({})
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
        if auto_pass is not UNSET:
            field_dict["auto_pass"] = auto_pass
        if turn_seconds is not UNSET:
            field_dict["turn_seconds"] = turn_seconds
        if patience_seconds is not UNSET:
            field_dict["patience_seconds"] = patience_seconds
        if start_after_seconds is not UNSET:
            field_dict["start_after_seconds"] = start_after_seconds
        if open_seats is not UNSET:
            field_dict["open_seats"] = open_seats
        if tag is not UNSET:
            field_dict["tag"] = tag
        if metadata is not UNSET:
            field_dict["metadata"] = metadata

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.house_rules import HouseRules  # noqa: PLC0415
        from ..models.new_game_metadata import NewGameMetadata  # noqa: PLC0415
        from ..models.new_seat import NewSeat  # noqa: PLC0415

        d = dict(src_dict)
        players = d.pop("players", UNSET)

        _seats = d.pop("seats", UNSET)
        seats: list[NewSeat] | Unset = UNSET
        if _seats is not UNSET:
            seats = []
            for seats_item_data in _seats:
                seats_item = NewSeat.from_dict(seats_item_data)

                seats.append(seats_item)

        _rules = d.pop("rules", UNSET)
        rules: HouseRules | Unset
        if isinstance(_rules, Unset):
            rules = UNSET
        else:
            rules = HouseRules.from_dict(_rules)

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

        auto_deal = d.pop("auto_deal", UNSET)

        auto_pass = d.pop("auto_pass", UNSET)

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

        def _parse_tag(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        tag = _parse_tag(d.pop("tag", UNSET))

        _metadata = d.pop("metadata", UNSET)
        metadata: NewGameMetadata | Unset
        if isinstance(_metadata, Unset):
            metadata = UNSET
        else:
            metadata = NewGameMetadata.from_dict(_metadata)

        new_game = cls(
            players=players,
            seats=seats,
            rules=rules,
            seed=seed,
            dealer=dealer,
            auto_deal=auto_deal,
            auto_pass=auto_pass,
            turn_seconds=turn_seconds,
            patience_seconds=patience_seconds,
            start_after_seconds=start_after_seconds,
            open_seats=open_seats,
            tag=tag,
            metadata=metadata,
        )

        return new_game
