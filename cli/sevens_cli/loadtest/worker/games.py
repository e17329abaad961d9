"""What a load test knows of Sevens: how a game begins, moves, is counted and is checked."""

import random
from collections import Counter
from typing import Any

from sevens_cli.loadtest.options import Options
from sevens_client.generated.shapes import Game
from sevens_engine import BadRecord, Match, record_of, replay
from sevens_engine.rules import MAX_HANDS_TO_PLAY
from sevens_engine.shuffle import digest

GOLDEN_RATIO = (1 + 5**0.5) / 2


def game_under_way(options: Options, table: int, rng: random.Random) -> dict[str, Any]:
    """The options that create a table's first game part of the way through, by random moves.

    Multiples of the golden ratio spread any number of tables evenly, so that from the start games
    end at the rate at which they would hours later.
    """
    wins = Counter[int]()
    while max(wins.values(), default=0) < options.hands_to_win:
        wins[rng.randrange(options.players)] += 1
    hands_left, share_left = divmod((table + 0.5) * GOLDEN_RATIO % 1 * wins.total(), 1)
    seed = rng.randbytes(16).hex()
    match = Match.new(options.players, seed=seed)
    match.deal()
    match.playout("random", rng)
    moves = record_of(match)["hands"][0]["moves"]
    game = {"seed": seed, "setup": {"moves": moves[: int((1 - share_left) * len(moves))]}}
    if options.hands_to_win == 1:
        return game
    # A set-up reaches only into the first hand, so the rest of a match is a match of fewer hands.
    hands = min(int(hands_left) + 1, MAX_HANDS_TO_PLAY)
    return game | {"rules": {"hands_to_play": hands, "leftover_points": "cards"}}


def can_act(view: Game) -> bool:
    """Whether a seat's or the host's wait is over, since it may move or the game has ended."""
    return view["turn"] is None or view["you"] in (None, view["turn"])


def seat_view(view: Any) -> Any:
    """What the service would show the seat on turn, from that seat's view or the host's."""
    hidden = {"cards": None, "passes_left": None}
    seats = [seat if seat["seat"] == view["turn"] else seat | hidden for seat in view["seats"]]
    return view | {"you": view["turn"], "seats": seats, "metadata": None, "seed": None}


def move_request(view: Game, move: str) -> tuple[str, dict[str, object]]:
    """`play` or `pass`, and the fields of that request."""
    action, card = ("pass", {}) if move == "pass" else ("play", {"card": move})
    return action, {**card, "expected_version": view["version"]}


def moves_made(view: Game) -> int:
    """Every move so far in every hand, by any seat, of a game whose seats never changed.

    A view lists only this hand's moves, but its version counts all the game's events.
    """
    deals = view["hand_number"]
    endings = sum(seat["hands_won"] for seat in view["seats"]) + (view["status"] == "finished")
    return view["version"] - deals - endings


def check_record(record: Any, first: Game, last: Game) -> None:
    """Raises `BadRecord` unless the record is legal, and is the game between these two views."""
    winner = replay(record).winner
    if winner != last["winner"]:
        raise BadRecord(f"The record's winner is {winner}, and the table's {last['winner']}.")
    if digest(record["seed"] or "").hex() != first["seed_sha256"]:
        raise BadRecord("The record's seed is not the one whose digest the table was shown.")
    moves = sum(len(hand["moves"]) for hand in record["hands"])
    if moves != moves_made(last) or record["hands"][-1]["moves"] != last["moves"]:
        raise BadRecord("The record's moves are not those that were made at the table.")
