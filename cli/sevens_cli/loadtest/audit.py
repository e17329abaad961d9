"""Counts a game's moves, and checks its record against the views that the load test saw."""

from sevens_engine import BadRecord, GameView, Record, replay
from sevens_engine.shuffle import digest


def moves_made(view: GameView) -> int:
    """Every move so far in every hand, by any seat, of a game whose seats never changed.

    A view lists only this hand's moves, but its version counts all the game's events.
    """
    deals = view["hand_number"]
    endings = sum(seat["hands_won"] for seat in view["seats"]) + (view["status"] == "finished")
    return view["version"] - deals - endings


def check_record(record: Record, first: GameView, last: GameView) -> None:
    """Raises `BadRecord` unless the record is legal, and is the game between these two views."""
    winner = replay(record).winner
    if winner != last["winner"]:
        raise BadRecord(f"The record's winner is {winner}, and the table's {last['winner']}.")
    if digest(record["seed"] or "").hex() != first["seed_sha256"]:
        raise BadRecord("The record's seed is not the one whose digest the table was shown.")
    moves = sum(len(hand["moves"]) for hand in record["hands"])
    if moves != moves_made(last) or record["hands"][-1]["moves"] != last["moves"]:
        raise BadRecord("The record's moves are not those that were made at the table.")
