from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.game import Game
    from ..models.problem import Problem


T = TypeVar("T", bound="CreationResult")


@_attrs_define(repr=False)
class CreationResult:
    """
    Attributes:
        game (Game | None): As the host sees it.
        host_token (None | str): Sees every hand, and moves for any seat.
        seat_tokens (list[None | str] | None): Null for a bot or an open seat.
        error (None | Problem): Why the game was not made. The rest is then null.
    """

    game: Game | None
    host_token: None | str
    seat_tokens: list[None | str] | None
    error: None | Problem
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.game import Game  # noqa: PLC0415
        from ..models.problem import Problem  # noqa: PLC0415

        game: dict[str, Any] | None
        if isinstance(self.game, Game):
            game = self.game.to_dict()
        else:
            game = self.game

        host_token: None | str
        host_token = self.host_token

        seat_tokens: list[None | str] | None
        if isinstance(self.seat_tokens, list):
            seat_tokens = []
            for seat_tokens_type_0_item_data in self.seat_tokens:
                seat_tokens_type_0_item: None | str
                seat_tokens_type_0_item = seat_tokens_type_0_item_data
                seat_tokens.append(seat_tokens_type_0_item)

        else:
            seat_tokens = self.seat_tokens

        error: dict[str, Any] | None
        if isinstance(self.error, Problem):
            error = self.error.to_dict()
        else:
            error = self.error

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "game": game,
                "host_token": host_token,
                "seat_tokens": seat_tokens,
                "error": error,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.game import Game  # noqa: PLC0415
        from ..models.problem import Problem  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_game(data: object) -> Game | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                game_type_0 = Game.from_dict(data)

                return game_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Game | None, data)

        game = _parse_game(d.pop("game"))

        def _parse_host_token(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        host_token = _parse_host_token(d.pop("host_token"))

        def _parse_seat_tokens(data: object) -> list[None | str] | None:
            if data is None:
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                seat_tokens_type_0 = []
                _seat_tokens_type_0 = data
                for seat_tokens_type_0_item_data in _seat_tokens_type_0:

                    def _parse_seat_tokens_type_0_item(data: object) -> None | str:
                        if data is None:
                            return data
                        return cast(None | str, data)

                    seat_tokens_type_0_item = _parse_seat_tokens_type_0_item(
                        seat_tokens_type_0_item_data
                    )

                    seat_tokens_type_0.append(seat_tokens_type_0_item)

                return seat_tokens_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[None | str] | None, data)

        seat_tokens = _parse_seat_tokens(d.pop("seat_tokens"))

        def _parse_error(data: object) -> None | Problem:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                error_type_0 = Problem.from_dict(data)

                return error_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Problem, data)

        error = _parse_error(d.pop("error"))

        creation_result = cls(
            game=game,
            host_token=host_token,
            seat_tokens=seat_tokens,
            error=error,
        )

        creation_result.additional_properties = d
        return creation_result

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
