from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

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
            metadata=metadata,
        )

        return new_game
