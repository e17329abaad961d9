"""Every field of a game and of an event survives storage, and a request's digest never changes."""

import dataclasses
from binascii import crc32

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevens_engine import HouseRules, Match, Occupant, bots
from sevens_engine.cards import CARDS, PACK, PASS
from sevens_engine.events import Event
from sevens_engine.hand import Hand
from sevens_engine.match import HandResult, Status
from sevens_engine.table import Start
from sevens_engine.views import Options, Person
from sevens_service.games import codec
from sevens_service.games.attendance import Countdown
from sevens_service.games.game import Game
from sevens_service.games.idempotency import identity_of, write_receipt
from sevens_service.games.roster import Alias, Holder, Roster, Tenure
from sevens_service.lobby.creation import NewGame
from sevens_service.storage import GameTooNew
from tests.harness.house_rules import house_rules

small = st.integers(0, 1000)
times = st.integers(1, 2**43)
texts = st.none() | st.text()
tenures = st.builds(Tenure, small, st.builds(Holder, texts, texts, texts), small, small, small)
rosters = st.builds(
    Roster,
    st.lists(tenures, max_size=2).map(tuple),
    st.lists(st.builds(Alias, st.text(), texts), max_size=2).map(tuple),
    st.lists(st.tuples(st.binary(), small), max_size=2).map(tuple),
)
cards = st.sampled_from(list(CARDS.values()))
card_sets = st.integers(0, PACK).map(lambda bits: bits & PACK)


def built(kind, **strategies):
    """Like `st.builds`, but it fails unless every field is given."""
    if dataclasses.is_dataclass(kind):
        names = {field.name for field in dataclasses.fields(kind) if field.init}
    else:
        names = set(kind._fields)
    missing = names - strategies.keys()
    assert not missing, f"Store {kind.__name__}'s {missing} in codec.py, and draw it here."
    return st.builds(kind, **strategies)


def for_each_seat(values, players):
    return st.lists(values, min_size=players, max_size=players)


def occupants():
    bot = st.none() | st.sampled_from(list(bots.BUILT_IN))
    return built(Occupant, name=st.none() | st.text(), bot=bot, open=st.booleans())


def results(players):
    return built(
        HandResult,
        hand_number=small,
        winner=small,
        last_card=cards,
        cards_left=for_each_seat(card_sets, players),
        points=for_each_seat(small, players),
    )


@st.composite
def matches(draw, players):
    rules, dealer = HouseRules(**draw(house_rules())), draw(small)
    hand = built(
        Hand,
        dealer=st.just(dealer),
        stacked=st.booleans(),
        rules=st.just(rules),
        opener=small,
        held=for_each_seat(card_sets, players),
        passes_left=for_each_seat(small, players),
        layout=card_sets,
        history=st.binary(),
    )
    match = built(
        Match,
        players=st.just(players),
        rules=st.just(rules),
        seed=st.text(),
        seed_is_random=st.booleans(),
        dealer=st.just(dealer),
        hands_won=for_each_seat(small, players),
        points=for_each_seat(small, players),
        status=st.from_type(Status),
        hand_number=small,
        hand=st.none() | hand,
        last_hand=st.none() | results(players),
        finished_hands=st.just([]),  # The log has them.
        winner_by_resignation=st.none() | small,
        recent_winners=st.lists(small, max_size=players).map(tuple),
    )
    return draw(match)


def games_for(players):
    options = built(
        Options,
        auto_deal=st.booleans(),
        auto_pass=st.booleans(),
        turn_seconds=st.none() | small,
        metadata=st.dictionaries(st.text(), st.text()),
        patience_seconds=st.none() | small,
        absence_seconds=st.none() | small,
        ranked=st.booleans(),
        private=st.booleans(),
        leaderboard=st.none() | st.text(),
    )
    person = built(
        Person,
        away=st.booleans(),
        missed_turns=small,
        user_id=st.none() | st.text(),
        reserved=st.booleans(),
        resigned=st.booleans(),
        gone_at=st.none() | times,
        connections=st.lists(st.text()).map(tuple),
        is_absent=st.booleans(),
        timeouts_in_a_row=small,
        has_moved=st.booleans(),
    )
    return built(
        Game,
        match=matches(players),
        occupants=for_each_seat(occupants(), players),
        options=options,
        version=small,
        deadline=st.none() | times,
        new_events=st.just([]),  # The log has them.
        id=st.text(),
        secret=st.binary(),
        creator=st.binary(),
        holders=for_each_seat(st.integers(0, 2**64 - 1), players),
        created_at=times,
        expires_at=times,
        people=for_each_seat(person, players),
        patience_deadline=st.none() | times,
        start=st.none() | built(Start, deadline=times, open_seats=st.text()),
        turn_restarted=st.booleans(),
        restarts_late_turns=st.just(True),  # False means format 1.
        token_seats=st.none() | for_each_seat(small, players),
        app=st.none() | st.text(),
        tag=st.none() | st.text(),
        is_quick_match=st.booleans(),
        countdown=built(Countdown, seconds=small, open_seats=st.text()),
        dealt_at=times,
        presence_changes=small,
        is_keyed=st.booleans(),
        final_holders=st.none() | for_each_seat(small, players),
        roster=rosters,
        pending_result=texts,
        changed_at=times,
        log_checksum=st.integers(0, 2**32 - 1),
        seat_changes=st.dictionaries(st.text(), small),
        next_game_id=st.none() | st.text(),
    )


games = st.integers(2, 6).flatmap(games_for)


def events_of(kind, **details):
    optional = "stack", "occupant", "result", "dropped", "replaced", "old_dealer"
    unused = dict.fromkeys(optional, st.none())
    unused |= {"move": st.just(PASS), "timed_out": st.just(False)}
    common = {"at": times, "hand_number": st.none() | small, "seat": st.none() | small}
    return built(Event, type=st.just(kind), seq=small, **common, **unused | details)


replaced = st.none() | st.lists(occupants(), min_size=1, max_size=4)
EVENT_DETAILS = {
    "played": {"move": cards, "timed_out": st.booleans()},
    "passed": {"timed_out": st.booleans()},
    "dealt": {"stack": st.none() | for_each_seat(card_sets, 3)},
    "hand_ended": {"result": results(3)},
    "seats_dropped": {
        "dropped": st.lists(small, min_size=1),
        "replaced": replaced,
        "old_dealer": small,
    },
    "seat_changed": {"occupant": occupants(), "replaced": replaced},
}
events = st.from_type(Event.__annotations__["type"]).flatmap(
    lambda kind: events_of(kind, **EVENT_DETAILS.get(kind, {}))
)


def plain_game():
    return Game(
        Match.new(2),
        [Occupant()] * 2,
        id="a",
        secret=b"",
        creator=b"",
        holders=[0, 0],
        created_at=9,
    )


@given(games)
def test_every_field_of_a_game_is_stored(game):
    assert codec.decode_game(game.id, codec.encode_game(game)) == game


@given(events)
def test_every_field_of_an_event_is_stored(event):
    game = plain_game()
    assert codec.decode_event(game, event.seq, codec.encode_event(game, event)) == event


def test_the_round_trip_fails_for_a_field_that_it_does_not_draw():
    grown = dataclasses.make_dataclass("Grown", ["old", "new"])
    with pytest.raises(AssertionError, match=r"Store Grown's \{'new'\}"):
        built(grown, old=small)


@pytest.mark.parametrize(
    "later",
    [
        {"later": 1},
        {"rules": {"later": 1}},
        {"rules": {"hands_to_win": 99}},
        {"options": {"later": 1}},
        {"seats": [{"later": 1}, {}]},
        {"status": "later"},
    ],
)
def test_a_field_from_a_later_release_is_refused_and_not_dropped(later):
    fields = msgspec.msgpack.decode(codec.encode_game(plain_game())[5:])
    body = msgspec.msgpack.encode(fields | later)
    with pytest.raises(GameTooNew):
        codec.decode_game("a", b"\x02" + crc32(body).to_bytes(4) + body)


def test_a_digest_is_the_one_that_the_first_release_stored():
    seats = [Occupant("North"), Occupant(bot="expert"), Occupant(open=True)]
    options = Options(True, False, 30, {"b": "2", "a": "1"})
    wanted = NewGame(seats, HouseRules(3, "pips"), "42", None, options)
    assert write_receipt(wanted.identity()).hex() == "b58381be"


def test_an_option_added_later_counts_in_a_digest_only_where_it_is_set():
    assert identity_of({"old": 2}, old=1, other=0) == [2, 0]
    assert identity_of({"old": 2, "later": 5}, old=1, other=0) == [2, 0, {"later": 5}]
