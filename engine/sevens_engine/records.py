"""Records of finished hands, and their replay against the rules and the seed."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, TypeVar, cast

from sevens_engine import shuffle
from sevens_engine.cards import move_names, names
from sevens_engine.errors import BadRecord, Malformed, SevensError
from sevens_engine.hand import Hand
from sevens_engine.rules import FORMAT_1_RULES, HouseRules, RecordRules
from sevens_engine.search.match import Match
from sevens_engine.shapes import HandRecord, Record
from sevens_engine.views import (
    DEFAULT_PERSON,
    HOST,
    LOCAL,
    Occupant,
    Person,
    Viewer,
    checked_viewer,
    occupant_view,
    rules_view,
    visible_seed,
)

FORMATS = (1, 2, 3)
"""A record has the lowest that can hold it: 2 for a match on points, 3 if ended by resignation."""

T = TypeVar("T")


def record_of(
    match: Match,
    viewer: Viewer = HOST,
    occupants: Sequence[Occupant] = (),
    game_id: str = LOCAL,
    people: Sequence[Person] = (),
) -> Record:
    """The match's finished hands, with the seed if this viewer may see it."""
    viewer = checked_viewer(match, viewer)
    if len(match.finished_hands) != sum(match.hands_won):
        raise Malformed(
            "This match has no record: the view that it came from lacks its early hands."
        )
    occupants = occupants or [Occupant()] * match.players
    if len(occupants) != match.players or not all(isinstance(o, Occupant) for o in occupants):
        raise Malformed(f"occupants must hold an Occupant for each of the {match.players} seats.")
    listed = FORMAT_1_RULES.union(match.rules.changed())
    rules = {label: value for label, value in rules_view(match.rules).items() if label in listed}
    is_resigned = match.ended_by == "resignation"
    return {
        "format": 3 if is_resigned else 1 if listed == FORMAT_1_RULES else 2,
        "id": game_id,
        "rules": cast(RecordRules, rules),
        "seats": [
            {**occupant_view(seated), "missed_turns": each.missed_turns, "resigned": each.resigned}
            for seated, each in zip(occupants, people or repeat(DEFAULT_PERSON), strict=False)
        ],
        "seed": visible_seed(match, viewer),
        "winner": match.winner,
        "ended_by": match.ended_by,
        "hands": [_hand_record(hand, match.rules) for hand in recorded_hands(match)],
    }


def recorded_hands(match: Match) -> list[Hand]:
    """The hands in a match's record: the finished ones, and any that a resignation cut short."""
    if match.ended_by == "resignation" and match.hand and match.hand.winner is None:
        return [*match.finished_hands, match.hand]
    return match.finished_hands


def _hand_record(hand: Hand, rules: HouseRules) -> HandRecord:
    return {
        "dealer": hand.dealer,
        "stacked": hand.stacked,
        "cards": [names(cards) for cards in hand.as_dealt()],
        "moves": move_names(hand.history),
        "winner": hand.winner,
        "points": [0 if hand.winner is None else rules.points_for(cards) for cards in hand.held],
    }


def replay(record: object) -> Match:
    """Play a record through, and return the match as it then stands.

    Raises `BadRecord`, naming the hand and the move, at the first thing that the rules or the
    seed contradict. A record without its seed is checked against the rules alone.
    """
    match = _match_for(record)
    seeded = _field(record, "seed", object) is not None
    hands, is_resigned = _field(record, "hands", list), _field(record, "format", int) == 3
    for number, hand in enumerate(hands, start=1):
        may_be_cut_short = is_resigned and number == len(hands)
        _replay_hand(match, hand, seeded, may_be_cut_short, f"Hand {number}")
    if is_resigned:
        _replay_resignation(match, _field(record, "seats", list))
    if isinstance(record, dict) and "ended_by" in record:
        _check_claim("The record", "ending", record["ended_by"], match.ended_by)
    winner = _field(record, "winner", object)
    if winner is not None or match.winner not in forfeits(record):
        _check_claim("The record", "winner", winner, match.winner)
    return match


def forfeits(record: Any) -> dict[int, dict[str, Any]]:
    """By seat, the fault at which each bot of an arena's game gave way to `random`.

    Nobody is credited with a game that such a seat won, so its record's `winner` is null.
    """
    faults = _field(record, "faults", list) if record.get("faults") is not None else []
    for fault in faults:
        for key in ("seat", "hand", "move"):
            _field(fault, key, int, "A fault")
        if not 0 <= fault["seat"] < len(record["seats"]):
            raise BadRecord(f"A fault is at seat {fault['seat']}, which the game does not have.")
    return {fault["seat"]: fault for fault in faults}


def _match_for(record: object) -> Match:
    if (format_ := _field(record, "format", int)) not in FORMATS:
        raise BadRecord(f"The record has format {format_}, and this release reads 1 to 3.")
    rules = _field(record, "rules", dict)
    hands = _field(record, "hands", list)
    players = len(_field(record, "seats", list))
    seed: Any = _field(record, "seed", object)
    dealer = _field(hands[0], "dealer", int, "Hand 1") if hands else None
    try:
        return Match.new(players, rules=HouseRules.from_mapping(rules), seed=seed, dealer=dealer)
    except SevensError as error:
        raise BadRecord(f"The record is not of a possible game: {error}") from error


def _replay_resignation(match: Match, seats: list[object]) -> None:
    resigned = [_field(seat, "resigned", bool, f"Seat {n}") for n, seat in enumerate(seats)]
    if resigned.count(False) != 1 or match.status in ("waiting", "finished"):
        raise BadRecord(
            "The record ends by resignation, which needs a game in play"
            " and exactly one seat that has not resigned."
        )
    match.end_by_resignation(resigned.index(False))


def _replay_hand(
    match: Match, hand: object, seeded: bool, may_be_cut_short: bool, where: str
) -> None:
    cards = _field(hand, "cards", list, where)
    stacked = _field(hand, "stacked", bool, where)
    if not all(isinstance(held, list) for held in cards):
        raise BadRecord(f"{where}: `cards` must hold one list a seat.")
    try:
        match.deal(cards)
    except SevensError as error:
        raise BadRecord(f"{where}, the deal: {error}") from error
    dealt = match.hand_in_play()
    dealt.stacked = stacked
    _check_claim(where, "dealer", _field(hand, "dealer", int, where), match.dealer)
    if seeded and not stacked:
        expected = shuffle.seeded_deal(match.seed, match.hand_number, match.players, match.dealer)
        if dealt.held != expected:
            raise BadRecord(f"{where}, the deal: these are not the cards that the seed deals.")

    moves = _field(hand, "moves", list, where)
    for number, move in enumerate(moves, start=1):
        if dealt.winner is not None:
            raise BadRecord(f"{where}, move {number}: seat {dealt.winner} has already gone out.")
        try:
            match.move(move)
        except SevensError as error:
            raise BadRecord(f"{where}, move {number}, by seat {dealt.turn}: {error}") from error
    if dealt.winner is None and not may_be_cut_short:
        raise BadRecord(f"{where}, move {len(moves) + 1}: it is missing, and nobody has gone out.")

    outcome = _hand_record(dealt, match.rules)
    _check_claim(where, "winner", _field(hand, "winner", object, where), outcome["winner"])
    _check_claim(where, "points", _field(hand, "points", list, where), outcome["points"])


def _check_claim(where: str, what: str, claimed: object, actual: object) -> None:
    if claimed != actual or isinstance(claimed, bool):  # To Python, true is seat 1.
        raise BadRecord(f"{where} gives {claimed!r:.60} as the {what}, but play gives {actual}.")


def _field(holder: object, key: str, kind: type[T], where: str = "The record") -> T:
    if not isinstance(holder, dict) or key not in holder:
        raise BadRecord(f"{where} has no `{key}`.")
    value = holder[key]
    if not isinstance(value, kind):
        raise BadRecord(f"{where} has a `{key}` that is not of type {kind.__name__}.")
    return value
