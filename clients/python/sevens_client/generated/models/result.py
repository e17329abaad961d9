from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.result_metadata import ResultMetadata
    from ..models.result_player import ResultPlayer
    from ..models.rules import Rules


T = TypeVar("T", bound="Result")


@_attrs_define
class Result:
    """
    Attributes:
        seq (int | None): Counts the app's results from 1, with no gaps. Null in a webhook.
        game_id (str): The game's `id`.
        tag (None | str): The app's own.
        leaderboard (None | str): Where the game counts.
        metadata (ResultMetadata): The app's own.
        rules (Rules):
        created_at (datetime.datetime): When the game was created.
        finished_at (datetime.datetime): When it ended.
        winner (int): The seat that won.
        ended_by (str): `play` or `resignation`.
        players (list[ResultPlayer]): All who held a seat from the first deal on, by seat.
    """

    seq: int | None
    game_id: str
    tag: None | str
    leaderboard: None | str
    metadata: ResultMetadata
    rules: Rules
    created_at: datetime.datetime
    finished_at: datetime.datetime
    winner: int
    ended_by: str
    players: list[ResultPlayer]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        seq: int | None
        seq = self.seq

        game_id = self.game_id

        tag: None | str
        tag = self.tag

        leaderboard: None | str
        leaderboard = self.leaderboard

        metadata = self.metadata.to_dict()

        rules = self.rules.to_dict()

        created_at = self.created_at.isoformat()

        finished_at = self.finished_at.isoformat()

        winner = self.winner

        ended_by = self.ended_by

        players = []
        for players_item_data in self.players:
            players_item = players_item_data.to_dict()
            players.append(players_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "seq": seq,
                "game_id": game_id,
                "tag": tag,
                "leaderboard": leaderboard,
                "metadata": metadata,
                "rules": rules,
                "created_at": created_at,
                "finished_at": finished_at,
                "winner": winner,
                "ended_by": ended_by,
                "players": players,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.result_metadata import ResultMetadata  # noqa: PLC0415
        from ..models.result_player import ResultPlayer  # noqa: PLC0415
        from ..models.rules import Rules  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_seq(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        seq = _parse_seq(d.pop("seq"))

        game_id = d.pop("game_id")

        def _parse_tag(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        tag = _parse_tag(d.pop("tag"))

        def _parse_leaderboard(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        leaderboard = _parse_leaderboard(d.pop("leaderboard"))

        metadata = ResultMetadata.from_dict(d.pop("metadata"))

        rules = Rules.from_dict(d.pop("rules"))

        created_at = datetime.datetime.fromisoformat(d.pop("created_at"))

        finished_at = datetime.datetime.fromisoformat(d.pop("finished_at"))

        winner = d.pop("winner")

        ended_by = d.pop("ended_by")

        players = []
        _players = d.pop("players")
        for players_item_data in _players:
            players_item = ResultPlayer.from_dict(players_item_data)

            players.append(players_item)

        result = cls(
            seq=seq,
            game_id=game_id,
            tag=tag,
            leaderboard=leaderboard,
            metadata=metadata,
            rules=rules,
            created_at=created_at,
            finished_at=finished_at,
            winner=winner,
            ended_by=ended_by,
            players=players,
        )

        result.additional_properties = d
        return result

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
