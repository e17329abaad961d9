"""The reader for stored format 1, which lists every field by position. It never changes."""

from typing import Any

from sevens_engine import HouseRules, Match, Occupant
from sevens_engine.events import Event, Millis
from sevens_engine.hand import Hand
from sevens_engine.match import HandResult, Status
from sevens_engine.views import Options
from sevens_service.games.game import Game

_STATUSES: tuple[Status, ...] = ("waiting", "playing", "hand_over", "finished")


def read_game(game_id: str, fields: list[Any]) -> Game:
    """A game from its unpacked state. Its holders are counters, from which its tokens came.

    Its one count of seat changes does not say who made them, so every allowance starts afresh.
    """
    _, secret, creator, match, options, occupants, holders, *rest = fields
    created_at, expires_at, version, deadline, _, next_game_id = rest
    return Game(
        _read_match(match),
        [Occupant(*occupant) for occupant in occupants],
        Options(*options),
        deadline,
        restarts_late_turns=False,  # It has no timer, so a turn is late whenever nobody looked.
        version=version,
        id=game_id,
        secret=secret,
        creator=creator,
        holders=holders,
        created_at=created_at,
        expires_at=expires_at,
        changed_at=created_at,
        next_game_id=next_game_id,
    )


def read_event(kind: int, at: Millis, hand_number: int, seat: int, detail: Any) -> Event:
    """An event that is not a move. Moves are stored alike in both formats."""
    match kind:
        case 2:
            return Event("dealt", at, hand_number, seat, stack=detail or None)
        case 3:
            return Event("hand_ended", at, hand_number, seat, result=HandResult(*detail))
        case 4:
            return Event("game_ended", at, hand_number, seat)
        case 5:
            return Event("seat_changed", at, seat=seat, occupant=Occupant(*detail))
    return Event("rematched", at)


def _read_match(fields: list[Any]) -> Match:
    listed, seed, is_random, dealer, hands_won, points, status, number, hand, last_hand = fields
    rules = HouseRules(*listed)
    match = Match(len(points), rules, seed, is_random, dealer, hands_won, points)
    match.status, match.hand_number = _STATUSES[status], number
    match.hand = hand and Hand(dealer, hand[0], rules, *hand[1:])
    match.last_hand = last_hand and HandResult(*last_hand)
    return match
