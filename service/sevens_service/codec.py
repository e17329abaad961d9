"""The stored form of a game and of its log. `docs/architecture.md` describes it.

Stored games must open in every later release. A change here is a new format number, with a
reader kept for the old one and a sample of it among the tests.
"""

from binascii import crc32, crc_hqx
from functools import cache, lru_cache
from itertools import starmap
from random import randbytes
from typing import Any

import msgspec

from sevens_engine import HouseRules, Match, Occupant
from sevens_engine.cards import CARDS, from_byte, to_byte
from sevens_engine.hand import Hand
from sevens_engine.match import HandResult, Status
from sevens_service.events import Event, EventType
from sevens_service.game import Game, Options
from sevens_service.problems import Problem, game_damaged

FORMAT = 1

# Stored by position, so these only ever grow at the end.
_STATUSES: tuple[Status, ...] = ("waiting", "playing", "hand_over", "finished")
_EVENT_TYPES: tuple[EventType, ...] = (
    "played",
    "passed",
    "dealt",
    "hand_ended",
    "game_ended",
    "seat_changed",
    "rematched",
)

pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder().decode
_house_rules = cache(HouseRules)
_occupant = lru_cache(maxsize=256)(Occupant)  # Most seats have no name.


def encode_game(game: Game) -> bytes:
    """The format number, a checksum, and the game's fields in MessagePack."""
    body = pack(
        (
            randbytes(8),  # So that no two commits write the same bytes, and each knows its own.
            game.secret,
            game.creator,
            _match_fields(game.match),
            game.options,
            game.occupants,
            game.generations,
            game.created_at,
            game.expires_at,
            game.version,
            game.deadline,
            game.seat_changes,
            game.next_game_id,
        )
    )
    return b"%c%b%b" % (FORMAT, crc32(body).to_bytes(4), body)


def decode_game(game_id: str, state: bytes) -> Game:
    """The game that `encode_game` stored. Raises `game_unreadable` rather than guess."""
    if state and state[0] > FORMAT:
        raise Problem(
            "game_unreadable",
            f"This game is stored in format {state[0]}, and this server reads up to {FORMAT}:"
            " it is from a newer release, or damaged. It is left untouched. Upgrade the server.",
        )
    body = state[5:]
    if not body or state[0] != FORMAT or state[1:5] != crc32(body).to_bytes(4):
        raise game_damaged()
    _, secret, creator, match, options, occupants, *plain = _unpack(body)
    seated = [*starmap(_occupant, occupants)]
    return Game(game_id, secret, creator, _match(*match), Options(*options), seated, *plain)


def encode_event(game: Game, event: Event) -> bytes:
    """An event's fields, and a checksum that also ties it to its place in the log."""
    since_creation = event.at - game.created_at
    move = to_byte(event.move) | event.timed_out << 6
    detail = event.stack or event.occupant or event.result or move
    kind = _EVENT_TYPES.index(event.type)
    body = pack((kind, since_creation, event.hand_number, event.seat, detail))
    return body + _entry_checksum(body, event.seq)


def decode_event(game: Game, seq: int, entry: bytes) -> Event:
    """The event that `encode_event` stored as number `seq`."""
    body = entry[:-2]
    if not body or entry[-2:] != _entry_checksum(body, seq):
        raise game_damaged()
    kind, since_creation, hand_number, seat, detail = _unpack(body)
    event = Event(_EVENT_TYPES[kind], game.created_at + since_creation, hand_number, seat, seq=seq)
    match event.type:
        case "played" | "passed":
            event.move, event.timed_out = from_byte(detail & 63), detail > 63
        case "dealt" if detail:
            event.stack = detail
        case "seat_changed":
            event.occupant = Occupant(*detail)
        case "hand_ended":
            event.result = HandResult(*detail)
    return event


def rules_fields(rules: HouseRules) -> tuple[object, ...]:
    """House rules, in the order in which they are stored."""
    return rules.hands_to_win, rules.leftover_points, rules.opening_card, rules.voluntary_passes


def _entry_checksum(body: bytes, seq: int) -> bytes:
    return crc_hqx(body, seq & 0xFFFF).to_bytes(2)


def _match_fields(match: Match) -> tuple[object, ...]:
    hand = match.hand
    return (
        rules_fields(match.rules),
        match.seed,
        match.seed_is_random,
        match.dealer,
        match.hands_won,
        match.points,
        _STATUSES.index(match.status),
        match.hand_number,
        hand
        and (hand.stacked, hand.opener, hand.held, hand.passes_left, hand.layout, hand.history),
        match.last_hand,
    )


def _match(
    rules: list[Any],
    seed: str,
    seed_is_random: bool,
    dealer: int,
    hands_won: list[int],
    points: list[int],
    status: int,
    hand_number: int,
    hand: list[Any] | None,
    last_hand: list[Any] | None,
) -> Match:
    house = _house_rules(*rules)
    return Match(
        len(points),
        house,
        seed,
        seed_is_random,
        dealer,
        hands_won,
        points,
        _STATUSES[status],
        hand_number,
        Hand(dealer, hand[0], CARDS[house.opening_card], *hand[1:]) if hand else None,
        HandResult(*last_hand) if last_hand else None,
    )
