from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.status import Status, check_status

if TYPE_CHECKING:
    from ..models.game_metadata_type_0 import GameMetadataType0
    from ..models.hand_result import HandResult
    from ..models.layout import Layout
    from ..models.legal_moves import LegalMoves
    from ..models.rules import Rules
    from ..models.seat import Seat


T = TypeVar("T", bound="Game")


@_attrs_define
class Game:
    """
    Attributes:
        id (str): 128 bits that cannot be guessed. Enough to watch, unless it is private.
        status (Status):
        version (int): The `seq` of the latest event.
        you (int | None): Your seat. Null for the host and for spectators.
        rules (Rules):
        auto_deal (bool): Whether hands are dealt without being asked for.
        auto_pass (bool): Whether a seat with nothing to play is passed for.
        turn_seconds (int | None): The turn clock.
        patience_seconds (int | None): How long the seats must wait before they go on alone.
        absence_seconds (int | None): How long a seat may be disconnected. Null: no presence.
        ranked (bool): Whether the seats are refused hints and seat changes.
        private (bool): Whether reading needs a token, or the app's key.
        leaderboard (None | str): Where the game counts. Shown to the host and the app.
        metadata (GameMetadataType0 | None): The creator's own. Shown to the host and the app.
        tag (None | str): The creator's own. Shown to the host and the app.
        hand_number (int): 0 before the first deal.
        dealer (int): Who dealt this hand, or will deal the first.
        stacked (bool): Whether the host chose this hand's cards.
        opener (int | None): The seat that was dealt the opening card.
        turn (int | None): The seat to move, while the status is `playing`.
        turn_deadline (datetime.datetime | None): When this turn's clock runs out.
        patience_deadline (datetime.datetime | None): From when any seat may mark the seat on turn away, or deal with
            `open_seats`.
        start_deadline (datetime.datetime | None): When the first hand is dealt, with whoever came.
        layout (Layout):
        moves (list[str]): This hand so far, clockwise from `opener`: cards and `pass`.
        seats (list[Seat]): In order, from seat 0.
        legal_moves (LegalMoves):
        last_hand (HandResult | None): The latest finished hand.
        winner (int | None): The seat that won the game.
        ended_by (None | str): `play` or `resignation`, once the game is finished.
        next_game_id (None | str): The rematch, once one is called.
        seed (None | str): Shown to the host, and if it is random, to all at the game's end.
        seed_sha256 (None | str): Shown to the host, and if the seed is random, to all.
        created_at (datetime.datetime): When the game was created.
        expires_at (datetime.datetime): When it will be forgotten, unless it changes first.
    """

    id: str
    status: Status
    version: int
    you: int | None
    rules: Rules
    auto_deal: bool
    auto_pass: bool
    turn_seconds: int | None
    patience_seconds: int | None
    absence_seconds: int | None
    ranked: bool
    private: bool
    leaderboard: None | str
    metadata: GameMetadataType0 | None
    tag: None | str
    hand_number: int
    dealer: int
    stacked: bool
    opener: int | None
    turn: int | None
    turn_deadline: datetime.datetime | None
    patience_deadline: datetime.datetime | None
    start_deadline: datetime.datetime | None
    layout: Layout
    moves: list[str]
    seats: list[Seat]
    legal_moves: LegalMoves
    last_hand: HandResult | None
    winner: int | None
    ended_by: None | str
    next_game_id: None | str
    seed: None | str
    seed_sha256: None | str
    created_at: datetime.datetime
    expires_at: datetime.datetime
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.game_metadata_type_0 import GameMetadataType0  # noqa: PLC0415
        from ..models.hand_result import HandResult  # noqa: PLC0415

        id = self.id

        status: str = self.status

        version = self.version

        you: int | None
        you = self.you

        rules = self.rules.to_dict()

        auto_deal = self.auto_deal

        auto_pass = self.auto_pass

        turn_seconds: int | None
        turn_seconds = self.turn_seconds

        patience_seconds: int | None
        patience_seconds = self.patience_seconds

        absence_seconds: int | None
        absence_seconds = self.absence_seconds

        ranked = self.ranked

        private = self.private

        leaderboard: None | str
        leaderboard = self.leaderboard

        metadata: dict[str, Any] | None
        if isinstance(self.metadata, GameMetadataType0):
            metadata = self.metadata.to_dict()
        else:
            metadata = self.metadata

        tag: None | str
        tag = self.tag

        hand_number = self.hand_number

        dealer = self.dealer

        stacked = self.stacked

        opener: int | None
        opener = self.opener

        turn: int | None
        turn = self.turn

        turn_deadline: None | str
        if isinstance(self.turn_deadline, datetime.datetime):
            turn_deadline = self.turn_deadline.isoformat()
        else:
            turn_deadline = self.turn_deadline

        patience_deadline: None | str
        if isinstance(self.patience_deadline, datetime.datetime):
            patience_deadline = self.patience_deadline.isoformat()
        else:
            patience_deadline = self.patience_deadline

        start_deadline: None | str
        if isinstance(self.start_deadline, datetime.datetime):
            start_deadline = self.start_deadline.isoformat()
        else:
            start_deadline = self.start_deadline

        layout = self.layout.to_dict()

        moves = self.moves

        seats = []
        for seats_item_data in self.seats:
            seats_item = seats_item_data.to_dict()
            seats.append(seats_item)

        legal_moves = self.legal_moves.to_dict()

        last_hand: dict[str, Any] | None
        if isinstance(self.last_hand, HandResult):
            last_hand = self.last_hand.to_dict()
        else:
            last_hand = self.last_hand

        winner: int | None
        winner = self.winner

        ended_by: None | str
        ended_by = self.ended_by

        next_game_id: None | str
        next_game_id = self.next_game_id

        seed: None | str
        seed = self.seed

        seed_sha256: None | str
        seed_sha256 = self.seed_sha256

        created_at = self.created_at.isoformat()

        expires_at = self.expires_at.isoformat()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "status": status,
                "version": version,
                "you": you,
                "rules": rules,
                "auto_deal": auto_deal,
                "auto_pass": auto_pass,
                "turn_seconds": turn_seconds,
                "patience_seconds": patience_seconds,
                "absence_seconds": absence_seconds,
                "ranked": ranked,
                "private": private,
                "leaderboard": leaderboard,
                "metadata": metadata,
                "tag": tag,
                "hand_number": hand_number,
                "dealer": dealer,
                "stacked": stacked,
                "opener": opener,
                "turn": turn,
                "turn_deadline": turn_deadline,
                "patience_deadline": patience_deadline,
                "start_deadline": start_deadline,
                "layout": layout,
                "moves": moves,
                "seats": seats,
                "legal_moves": legal_moves,
                "last_hand": last_hand,
                "winner": winner,
                "ended_by": ended_by,
                "next_game_id": next_game_id,
                "seed": seed,
                "seed_sha256": seed_sha256,
                "created_at": created_at,
                "expires_at": expires_at,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.game_metadata_type_0 import GameMetadataType0  # noqa: PLC0415
        from ..models.hand_result import HandResult  # noqa: PLC0415
        from ..models.layout import Layout  # noqa: PLC0415
        from ..models.legal_moves import LegalMoves  # noqa: PLC0415
        from ..models.rules import Rules  # noqa: PLC0415
        from ..models.seat import Seat  # noqa: PLC0415

        d = dict(src_dict)
        id = d.pop("id")

        status = check_status(d.pop("status"))

        version = d.pop("version")

        def _parse_you(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        you = _parse_you(d.pop("you"))

        rules = Rules.from_dict(d.pop("rules"))

        auto_deal = d.pop("auto_deal")

        auto_pass = d.pop("auto_pass")

        def _parse_turn_seconds(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        turn_seconds = _parse_turn_seconds(d.pop("turn_seconds"))

        def _parse_patience_seconds(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        patience_seconds = _parse_patience_seconds(d.pop("patience_seconds"))

        def _parse_absence_seconds(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        absence_seconds = _parse_absence_seconds(d.pop("absence_seconds"))

        ranked = d.pop("ranked")

        private = d.pop("private")

        def _parse_leaderboard(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        leaderboard = _parse_leaderboard(d.pop("leaderboard"))

        def _parse_metadata(data: object) -> GameMetadataType0 | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                metadata_type_0 = GameMetadataType0.from_dict(data)

                return metadata_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(GameMetadataType0 | None, data)

        metadata = _parse_metadata(d.pop("metadata"))

        def _parse_tag(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        tag = _parse_tag(d.pop("tag"))

        hand_number = d.pop("hand_number")

        dealer = d.pop("dealer")

        stacked = d.pop("stacked")

        def _parse_opener(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        opener = _parse_opener(d.pop("opener"))

        def _parse_turn(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        turn = _parse_turn(d.pop("turn"))

        def _parse_turn_deadline(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                turn_deadline_type_0 = datetime.datetime.fromisoformat(data)

                return turn_deadline_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        turn_deadline = _parse_turn_deadline(d.pop("turn_deadline"))

        def _parse_patience_deadline(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                patience_deadline_type_0 = datetime.datetime.fromisoformat(data)

                return patience_deadline_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        patience_deadline = _parse_patience_deadline(d.pop("patience_deadline"))

        def _parse_start_deadline(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                start_deadline_type_0 = datetime.datetime.fromisoformat(data)

                return start_deadline_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        start_deadline = _parse_start_deadline(d.pop("start_deadline"))

        layout = Layout.from_dict(d.pop("layout"))

        moves = cast(list[str], d.pop("moves"))

        seats = []
        _seats = d.pop("seats")
        for seats_item_data in _seats:
            seats_item = Seat.from_dict(seats_item_data)

            seats.append(seats_item)

        legal_moves = LegalMoves.from_dict(d.pop("legal_moves"))

        def _parse_last_hand(data: object) -> HandResult | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                last_hand_type_0 = HandResult.from_dict(data)

                return last_hand_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(HandResult | None, data)

        last_hand = _parse_last_hand(d.pop("last_hand"))

        def _parse_winner(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        winner = _parse_winner(d.pop("winner"))

        def _parse_ended_by(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        ended_by = _parse_ended_by(d.pop("ended_by"))

        def _parse_next_game_id(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        next_game_id = _parse_next_game_id(d.pop("next_game_id"))

        def _parse_seed(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        seed = _parse_seed(d.pop("seed"))

        def _parse_seed_sha256(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        seed_sha256 = _parse_seed_sha256(d.pop("seed_sha256"))

        created_at = datetime.datetime.fromisoformat(d.pop("created_at"))

        expires_at = datetime.datetime.fromisoformat(d.pop("expires_at"))

        game = cls(
            id=id,
            status=status,
            version=version,
            you=you,
            rules=rules,
            auto_deal=auto_deal,
            auto_pass=auto_pass,
            turn_seconds=turn_seconds,
            patience_seconds=patience_seconds,
            absence_seconds=absence_seconds,
            ranked=ranked,
            private=private,
            leaderboard=leaderboard,
            metadata=metadata,
            tag=tag,
            hand_number=hand_number,
            dealer=dealer,
            stacked=stacked,
            opener=opener,
            turn=turn,
            turn_deadline=turn_deadline,
            patience_deadline=patience_deadline,
            start_deadline=start_deadline,
            layout=layout,
            moves=moves,
            seats=seats,
            legal_moves=legal_moves,
            last_hand=last_hand,
            winner=winner,
            ended_by=ended_by,
            next_game_id=next_game_id,
            seed=seed,
            seed_sha256=seed_sha256,
            created_at=created_at,
            expires_at=expires_at,
        )

        game.additional_properties = d
        return game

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
