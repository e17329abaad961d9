"""Stored format 2: a game's state and its events as bytes. `docs/architecture.md` describes it.

Fields have names, and one that has its default is left out, so a default must never change.
A reader refuses a field that it does not know, where ignoring it would lose it at the next write.
"""

from binascii import crc32, crc_hqx
from collections.abc import Iterable
from functools import lru_cache
from random import randbytes
from typing import Any, TypeAlias, get_type_hints

import msgspec
from msgspec.structs import astuple

from sevens_engine import HouseRules, Match, Occupant
from sevens_engine.cards import PASS, from_byte, to_byte
from sevens_engine.events import Event, EventType
from sevens_engine.hand import Hand
from sevens_engine.match import HandResult, Status
from sevens_engine.table import Start
from sevens_engine.views import DEFAULT_PERSON, Options, Person
from sevens_service.games import format1
from sevens_service.games.attendance import Countdown
from sevens_service.games.erasing import hide_erased_names
from sevens_service.games.game import Game
from sevens_service.games.roster import EMPTY_ROSTER, Roster
from sevens_service.storage import GameDamaged, GameTooNew

FORMAT = 2

Fields: TypeAlias = dict[str, Any]
"""The fields of an engine class by name. A field added to the class needs no change here."""


class _Stored(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


def _struct_for(named_tuple: Any) -> Any:
    """A struct with a named tuple's fields, types and defaults."""
    types, defaults = get_type_hints(named_tuple), named_tuple._field_defaults
    fields = [(name, types[name], defaults[name]) for name in named_tuple._fields]
    return msgspec.defstruct(f"Stored{named_tuple.__name__}", fields, bases=(_Stored,))


StoredOptions: Any = _struct_for(Options)
StoredPerson: Any = _struct_for(Person)


class StoredHand(_Stored):
    opener: int
    held: list[int]
    passes_left: list[int]
    layout: int
    history: bytes
    stacked: bool = False


class StoredGame(_Stored):
    nonce: bytes
    """8 random bytes, by which a commit recognises its own state, and then any `log_checksum`."""
    secret: bytes
    creator: bytes
    created_at: int
    changed_at: int
    expires_at: int
    version: int
    seats: list[Fields]
    holders: list[int]
    seed: str
    dealer: int
    hands_won: list[int]
    points: list[int]
    status: Status
    rules: Fields = {}
    options: StoredOptions | None = None
    seed_is_random: bool = True
    hand_number: int = 1
    hand: StoredHand | None = None
    last_hand: Fields | None = None
    recent_winners: tuple[int, ...] = ()
    deadline: int | None = None
    patience_deadline: int | None = None
    start: Fields | None = None
    turn_restarted: bool = False
    people: list[StoredPerson] = []
    token_seats: list[int] | None = None
    app: str | None = None
    tag: str | None = None
    is_quick_match: bool = False
    seat_changes: dict[str, int] = {}
    next_game_id: str | None = None
    countdown: Countdown | None = None
    dealt_at: int = 0
    presence_changes: int = 0
    is_keyed: bool = False
    final_holders: list[int] | None = None
    winner_by_resignation: int | None = None
    roster: Roster = EMPTY_ROSTER
    pending_result: str | None = None


class StoredEvent(_Stored):
    type: EventType
    at: int
    """Milliseconds since the game was created."""
    hand: int | None = None
    seat: int | None = None
    stack: list[int] | None = None
    occupant: Fields | None = None
    result: Fields | None = None
    dropped: list[int] | None = None
    replaced: list[Fields] | None = None
    old_dealer: int | None = None


_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder().decode
_unpack_game = msgspec.msgpack.Decoder(StoredGame).decode

_NO_OPTIONS = Options()
_TIMED_OUT = 64
"""The bit of a stored move that says that the clock made it."""


def changed_fields(value: Any) -> Fields:
    """The fields of a named tuple that have a default, and differ from it."""
    defaults = value._field_defaults
    pairs = zip(defaults.items(), value[-len(defaults) :], strict=True)
    return {name: own for (name, default), own in pairs if own != default}


def encode_game(game: Game) -> bytes:
    """A game's state: the format's number, a checksum, and its fields in MessagePack."""
    match, hand = game.match, game.match.hand
    stored = StoredGame(
        nonce=randbytes(8) + game.log_checksum.to_bytes(4),
        secret=game.secret,
        creator=game.creator,
        created_at=game.created_at,
        changed_at=game.changed_at,
        expires_at=game.expires_at,
        version=game.version,
        seats=[*map(_changed_occupant, game.occupants)],
        holders=game.holders,
        seed=match.seed,
        dealer=match.dealer,
        hands_won=match.hands_won,
        points=match.points,
        status=match.status,
    )
    # Assigned, since a call with so many keywords is slow.
    stored.rules = match.rules.changed()
    stored.options = None if game.options == _NO_OPTIONS else StoredOptions(*game.options)
    stored.seed_is_random = match.seed_is_random
    stored.hand_number = match.hand_number
    stored.last_hand = match.last_hand._asdict() if match.last_hand else None
    stored.recent_winners = match.recent_winners
    stored.deadline = game.deadline
    stored.patience_deadline = game.patience_deadline
    stored.start = game.start._asdict() if game.start else None
    stored.turn_restarted = game.turn_restarted
    stored.token_seats = game.token_seats
    stored.app = game.app
    stored.tag = game.tag
    stored.is_quick_match = game.is_quick_match
    stored.seat_changes = game.seat_changes
    stored.next_game_id = game.next_game_id
    stored.countdown = game.countdown
    stored.dealt_at = game.dealt_at
    stored.presence_changes = game.presence_changes
    stored.is_keyed = game.is_keyed
    stored.final_holders = game.final_holders
    stored.winner_by_resignation = match.winner_by_resignation
    stored.roster = game.roster
    stored.pending_result = game.pending_result
    if game.people.count(DEFAULT_PERSON) < len(game.people):
        stored.people = [StoredPerson(*person) for person in game.people]
    if hand:
        stored.hand = StoredHand(
            hand.opener, hand.held, hand.passes_left, hand.layout, hand.history, hand.stacked
        )
    body = _pack(stored)
    return b"%c%b%b" % (FORMAT, crc32(body).to_bytes(4), body)


def decode_game(game_id: str, state: bytes) -> Game:
    """The game in a state of any format. Raises `GameDamaged` or `GameTooNew` rather than guess."""
    if state and state[0] > FORMAT:
        raise GameTooNew(f"is stored in format {state[0]}, and this server reads up to {FORMAT}")
    body = state[5:]
    if not body or not state[0] or state[1:5] != crc32(body).to_bytes(4):
        raise GameDamaged
    if state[0] == 1:
        return format1.read_game(game_id, _unpack(body))
    try:
        return _game_from(game_id, _unpack_game(body))
    except (TypeError, ValueError) as error:
        raise GameTooNew("uses a feature that this server does not know") from error


def decode_whole(game_id: str, state: bytes, log: list[bytes]) -> Game:
    """As `decode_game`, and raises `GameDamaged` unless the log is that game's, and is whole."""
    game = decode_game(game_id, state)
    # A game from before `log_checksum` has only the checksums of its entries.
    is_intact = extend_checksum(0, log) == game.log_checksum or all(
        entry[-2:] == _entry_checksum(entry[:-2], seq) for seq, entry in enumerate(log, start=1)
    )
    if len(log) != game.version or not is_intact:
        raise GameDamaged
    return game


def encode_event(game: Game, event: Event) -> bytes:
    """An entry of the log: an event, and a checksum that also covers its number."""
    at = event.at - game.created_at
    if event.type in ("played", "passed"):
        # Nearly every event is a move, and names would make a finished game half as large again.
        move = to_byte(event.move) | event.timed_out * _TIMED_OUT
        body = _pack((int(event.move == PASS), at, event.hand_number, event.seat, move))
    else:
        stored = StoredEvent(event.type, at, event.hand_number, event.seat)
        stored.stack = list(event.stack) if event.stack else None
        stored.occupant = changed_fields(event.occupant) if event.occupant else None
        stored.result = event.result._asdict() if event.result else None
        stored.dropped = list(event.dropped) if event.dropped else None
        stored.replaced = [*map(changed_fields, event.replaced)] if event.replaced else None
        stored.old_dealer = event.old_dealer
        body = _pack(stored)
    return body + _entry_checksum(body, event.seq)


def decode_event(game: Game, seq: int, entry: bytes) -> Event:
    """The event that is number `seq` in a log. One log may hold entries of both formats."""
    body = entry[:-2]
    if not body or entry[-2:] != _entry_checksum(body, seq):
        raise GameDamaged
    match _unpack(body):
        case [0 | 1 as is_pass, at, hand_number, seat, move]:
            event = Event("passed" if is_pass else "played", at, hand_number, seat)
            event.move, event.timed_out = from_byte(move % _TIMED_OUT), move >= _TIMED_OUT
        case list(fields):
            event = format1.read_event(*fields)
        case fields:
            try:
                event = _event_from(msgspec.convert(fields, StoredEvent))
            except (TypeError, ValueError) as error:
                raise GameTooNew("has an event that this server does not know") from error
    event.at += game.created_at
    event.seq = seq
    if game.roster.erased_names:
        hide_erased_names(game, event)
    return event


def decode_events(game: Game, after: int, entries: Iterable[bytes]) -> list[Event]:
    """The events in the entries that follow number `after`."""
    return [decode_event(game, seq, entry) for seq, entry in enumerate(entries, start=after + 1)]


def extend_checksum(log_checksum: int, entries: Iterable[bytes]) -> int:
    """A log's checksum once these entries are added to it."""
    return crc32(b"".join(entries), log_checksum)


def _game_from(game_id: str, stored: StoredGame) -> Game:
    return Game(
        _match_from(stored),
        [_occupant(**seat) for seat in stored.seats],
        Options._make(astuple(stored.options)) if stored.options else _NO_OPTIONS,
        stored.deadline,
        stored.patience_deadline,
        Start(**stored.start) if stored.start else None,
        stored.turn_restarted,
        people=[Person._make(astuple(person)) for person in stored.people],
        version=stored.version,
        id=game_id,
        secret=stored.secret,
        creator=stored.creator,
        holders=stored.holders,
        created_at=stored.created_at,
        token_seats=stored.token_seats,
        app=stored.app,
        tag=stored.tag,
        is_quick_match=stored.is_quick_match,
        changed_at=stored.changed_at,
        expires_at=stored.expires_at,
        seat_changes=stored.seat_changes,
        next_game_id=stored.next_game_id,
        countdown=stored.countdown or _implied_countdown(stored),
        dealt_at=stored.dealt_at,
        presence_changes=stored.presence_changes,
        is_keyed=stored.is_keyed,
        final_holders=stored.final_holders,
        log_checksum=int.from_bytes(stored.nonce[8:]),
        roster=stored.roster,
        pending_result=stored.pending_result,
    )


def _implied_countdown(stored: StoredGame) -> Countdown | None:
    """Of a waiting quick match that was stored with a deadline alone."""
    if not (stored.is_quick_match and stored.start):
        return None
    start = Start(**stored.start)
    return Countdown((start.deadline - stored.created_at) // 1000, start.open_seats)


def _match_from(stored: StoredGame) -> Match:
    rules = _house_rules(**stored.rules)
    match = Match(
        len(stored.seats),
        rules,
        stored.seed,
        stored.seed_is_random,
        stored.dealer,
        stored.hands_won,
        stored.points,
        stored.status,
        stored.hand_number,
        recent_winners=stored.recent_winners,
        winner_by_resignation=stored.winner_by_resignation,
    )
    if hand := stored.hand:
        match.hand = Hand(
            stored.dealer,
            hand.stacked,
            rules,
            hand.opener,
            hand.held,
            hand.passes_left,
            hand.layout,
            hand.history,
        )
    if stored.last_hand:
        match.last_hand = HandResult(**stored.last_hand)
    return match


def _event_from(stored: StoredEvent) -> Event:
    event = Event(stored.type, stored.at, stored.hand, stored.seat, stack=stored.stack)
    event.dropped, event.old_dealer = stored.dropped, stored.old_dealer
    event.replaced = [Occupant(**seat) for seat in stored.replaced] if stored.replaced else None
    event.occupant = None if stored.occupant is None else Occupant(**stored.occupant)
    event.result = HandResult(**stored.result) if stored.result else None
    return event


def _entry_checksum(body: bytes, seq: int) -> bytes:
    return crc_hqx(body, seq & 0xFFFF).to_bytes(2)


# These values repeat from move to move, and looking one up is cheaper than making it.
_occupant = lru_cache(maxsize=4096)(Occupant)
_house_rules = lru_cache(maxsize=1024)(HouseRules)
_changed_occupant = lru_cache(maxsize=4096)(changed_fields)
