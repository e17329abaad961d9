"""The shapes of views and records: plain dicts, exactly as the API sends them."""

from typing import TypedDict

from sevens_engine.match import Status
from sevens_engine.rules import RecordRules, RulesView


class LayoutView(TypedDict):
    clubs: list[str]
    diamonds: list[str]
    hearts: list[str]
    spades: list[str]


class SeatView(TypedDict):
    seat: int
    name: str | None
    bot: str | None
    open: bool
    user_id: str | None
    reserved: bool
    connected: bool | None
    away: bool
    resigned: bool
    missed_turns: int
    card_count: int
    cards: list[str] | None
    passes_left: int | None
    hands_won: int
    points: int


class LegalMovesView(TypedDict):
    cards: list[str]
    can_pass: bool


class HandResultView(TypedDict):
    hand_number: int
    winner: int
    last_card: str
    cards_left: list[list[str]]
    points: list[int]


class GameView(TypedDict):
    """A game as one viewer sees it. Every field is always present."""

    id: str
    status: Status
    version: int
    you: int | None
    rules: RulesView
    auto_deal: bool
    auto_pass: bool
    turn_seconds: int | None
    patience_seconds: int | None
    absence_seconds: int | None
    ranked: bool
    private: bool
    leaderboard: str | None
    metadata: dict[str, str] | None
    tag: str | None
    hand_number: int
    dealer: int
    stacked: bool
    opener: int | None
    turn: int | None
    turn_deadline: str | None
    patience_deadline: str | None
    start_deadline: str | None
    layout: LayoutView
    moves: list[str]
    seats: list[SeatView]
    legal_moves: LegalMovesView
    last_hand: HandResultView | None
    winner: int | None
    ended_by: str | None
    next_game_id: str | None
    seed: str | None
    seed_sha256: str | None
    created_at: str
    expires_at: str


class OccupantView(TypedDict):
    name: str | None
    bot: str | None
    open: bool


class RecordSeat(OccupantView):
    missed_turns: int
    resigned: bool


class HandRecord(TypedDict):
    dealer: int
    stacked: bool
    cards: list[list[str]]
    moves: list[str]
    winner: int | None
    points: list[int]


class Record(TypedDict):
    """A game's finished hands: enough to replay them with no server."""

    format: int
    id: str
    rules: RecordRules
    seats: list[RecordSeat]
    seed: str | None
    winner: int | None
    ended_by: str | None
    hands: list[HandRecord]
