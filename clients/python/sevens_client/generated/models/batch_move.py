from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

T = TypeVar("T", bound="BatchMove")


@_attrs_define(repr=False)
class BatchMove:
    """
    Attributes:
        game_id (str): The game's `id`.
        token (str): The host's token, or that of the seat on turn.
        move (str): A card, or `pass`.
        expected_version (int): The game's `version` as you last saw it.
    """

    game_id: str
    token: str
    move: str
    expected_version: int

    def to_dict(self) -> dict[str, Any]:
        game_id = self.game_id

        token = self.token

        move = self.move

        expected_version = self.expected_version

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "game_id": game_id,
                "token": token,
                "move": move,
                "expected_version": expected_version,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        game_id = d.pop("game_id")

        token = d.pop("token")

        move = d.pop("move")

        expected_version = d.pop("expected_version")

        batch_move = cls(
            game_id=game_id,
            token=token,
            move=move,
            expected_version=expected_version,
        )

        return batch_move
