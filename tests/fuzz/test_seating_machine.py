"""An app's table, where people come, go, resign and rematch, compared with a naive model."""

import re
from dataclasses import dataclass
from uuid import uuid4

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.fuzz.conftest import APP_KEY
from tests.harness.api import Api, Caller, code, ok
from tests.referee import Referee

USERS = ["a", "b", "七"]
SEED = "seating"
UNCLAIMED = "a token that its holder has not fetched yet"

users = st.none() | st.sampled_from(USERS)
seats = st.integers(0, 5)


@dataclass
class Seat:
    token: str | None = None
    bot: str | None = None
    user_id: str | None = None
    away: bool = False
    reserved: bool = False
    resigned: bool = False
    missed_turns: int = 0

    @property
    def empty(self):
        return not (self.token or self.bot)

    @property
    def open(self):
        return self.empty and not self.reserved


def check_seats(view, seats):
    for shown, seat in zip(view["seats"], seats, strict=True):
        for name in ("open", "bot", "user_id", "away", "reserved", "resigned", "missed_turns"):
            assert shown[name] == getattr(seat, name), name


def refused(response, *refusals):
    """Whether a request had to be refused, by the first of these that applies."""
    if refusal := next(filter(None, refusals), None):
        assert code(response) == refusal
    else:
        ok(response)
    return bool(refusal)


class AppTable(RuleBasedStateMachine):
    def __init__(self, api, keyless_api):
        super().__init__()
        self.api, self.keyless_api = api, keyless_api
        # Lists outlive an example, so each has labels of its own.
        self.tag = str(uuid4())
        self.queue, self.tables_filled = [], 0
        self.next_id, self.next_seats = None, []

    def label(self, user):
        return user and f"{self.tag} {user}"

    @initialize(
        kinds=st.lists(st.sampled_from(["taken", "open", *USERS]), min_size=2, max_size=6),
        ranked=st.booleans(),
        private=st.booleans(),
    )
    def create(self, kinds, ranked, private):
        """A user among the kinds of seat has one reserved, where it first appears."""
        wanted = [
            {"reserved": True, "user_id": self.label(kind)}
            if kind in USERS and kinds.index(kind) == number
            else {"open": kind == "open"}
            for number, kind in enumerate(kinds)
        ]
        self.ranked, self.private = ranked, private
        options = {"seed": SEED, "tag": self.tag, "ranked": ranked, "private": private}
        self.host = self.api.create(seats=wanted, rules={"hands_to_win": 2}, **options)
        self.seats = [
            Seat(token, user_id=each.get("user_id"), reserved="reserved" in each)
            for token, each in zip(self.host.seat_tokens, wanted, strict=True)
        ]
        self.referee = Referee(len(self.seats), SEED, hands_to_win=2)
        self.version = 0

    def people(self):
        return [seat for seat in self.seats if seat.token and not seat.resigned]

    def if_finished(self):
        return self.referee.status == "finished" and "game_finished"

    def seat_of(self, user_id):
        found = (n for n, seat in enumerate(self.seats) if user_id and seat.user_id == user_id)
        return next(found, None)

    def caller(self, who):
        """The host for None, or if the seat has no token. Also its seat."""
        seat = None if who is None else self.seats[who % len(self.seats)]
        return (self.host.holding(seat.token), seat) if seat and seat.token else (self.host, None)

    @rule(user=users, by_host=st.booleans())
    def join(self, user, by_host):
        user_id = self.label(user)
        answer = (self.host if by_host else self.host.spectator()).join(user_id=user_id)
        seated = self.seat_of(user_id)
        empty = [n for n, seat in enumerate(self.seats) if seat.open]
        if refused(
            answer,
            (user or self.ranked or self.private) and not by_host and "token_required",
            seated is None and self.if_finished(),
            seated is None and not empty and "table_full",
        ):
            return
        number = empty[0] if seated is None else seated
        if (seat := self.seats[number]).empty:
            seat.token, seat.user_id, seat.reserved = ok(answer)["token"], user_id, False
        assert (ok(answer)["seat"], ok(answer)["token"]) == (number, seat.token)

    @rule(who=st.none() | seats, number=seats, user=users)
    def set_user_id(self, who, number, user):
        (caller, own), number, user_id = (
            self.caller(who),
            number % len(self.seats),
            self.label(user),
        )
        if not refused(
            caller.change_seat(number, user_id=user_id),
            own and "forbidden",
            self.if_finished(),
            user and (self.seats[number].open or self.seats[number].bot) and "invalid_request",
            self.seat_of(user_id) not in (None, number) and "invalid_request",
        ):
            self.seats[number].user_id = user_id

    @rule(who=st.none() | seats, number=seats, away=st.booleans())
    def set_away(self, who, number, away):
        (caller, own), number = self.caller(who), number % len(self.seats)
        seat = self.seats[number]
        if not refused(
            caller.change_seat(number, away=away),
            own and (self.ranked or own.resigned or (own is not seat and not away)) and "forbidden",
            self.if_finished(),
            own and own is not seat and "forbidden",
            away and (seat.empty or seat.bot or seat.resigned) and "invalid_request",
        ):
            seat.away = away

    @rule(number=seats)
    def leave(self, number):
        number %= len(self.seats)
        (caller, own), status = self.caller(number), self.referee.status
        if not refused(
            caller.change_seat(number, open=True),
            own and (own.resigned or (self.ranked and status != "waiting")) and "forbidden",
            self.if_finished(),
            status == "playing" and "hand_in_play",
        ):
            self.seats[number] = Seat(missed_turns=self.seats[number].missed_turns)

    @rule(who=st.none() | seats, open_seats=st.sampled_from([None, "drop", "random"]))
    def deal(self, who, open_seats):
        caller, own = self.caller(who)
        kept = [n for n, seat in enumerate(self.seats) if not seat.empty]
        some_open, status = len(kept) < len(self.seats), self.referee.status
        cannot_drop = open_seats == "drop" and (status != "waiting" or len(kept) < 2)
        if refused(
            caller.deal(open_seats=open_seats),
            own and (own.resigned or (self.ranked and open_seats)) and "forbidden",
            {"finished": "game_finished", "playing": "hand_in_play"}.get(status),
            some_open and open_seats and own and "forbidden",
            some_open and (not open_seats or not self.people() or cannot_drop) and "seats_open",
        ):
            return
        if some_open and open_seats == "drop":
            dealer, self.seats = self.referee.dealer, [self.seats[n] for n in kept]
            self.referee = Referee(len(kept), SEED, hands_to_win=2)
            if dealer in kept:
                self.referee.dealer = kept.index(dealer)
        self.seats = [
            Seat(bot=open_seats, missed_turns=seat.missed_turns) if seat.empty else seat
            for seat in self.seats
        ]
        self.referee.deal(None)

    @precondition(lambda self: self.referee.status == "waiting")
    @rule()
    def start(self):
        """So that more walks get as far as a hand, its end and a rematch."""
        self.deal(None, "random")

    @rule(number=seats, by_host=st.booleans())
    def resign(self, number, by_host):
        number, referee = number % len(self.seats), self.referee
        seat, (caller, _) = self.seats[number], self.caller(None if by_host else number)
        if refused(
            caller.resign(seat=number),
            self.if_finished(),
            referee.status == "waiting" and "no_hand_in_play",
            not seat.token and "invalid_request",
        ):
            return
        seat.resigned, seat.away = True, False
        assert code(self.host.holding(seat.token).move("pass")) == "forbidden"
        last, *others = [n for n, each in enumerate(self.seats) if not each.resigned]
        if not others:
            referee.status, referee.winner, referee.turn = "finished", last, None
            assert self.host.view()["ended_by"] == self.host.record()["ended_by"] == "resignation"

    @precondition(lambda self: self.referee.status != "waiting")
    @rule(calls=st.lists(st.tuples(seats | st.none(), st.booleans()), min_size=4, max_size=10))
    def resign_and_call_or_decline_a_rematch(self, calls):
        for number, seat in enumerate(self.seats):
            if seat.token and self.referee.status != "finished":
                self.resign(number, by_host=False)
                self.follow_automatic_moves()
        for who, declines in calls:
            caller, own = self.caller(who)
            number = who % len(self.seats) if own else None
            (self.decline_rematch if declines else self.call_rematch)(caller, number)
            if self.next_id:
                view = Caller(self.api, self.next_id).view()
                assert (view["ranked"], view["private"]) == (self.ranked, self.private)
                check_seats(view, self.next_seats)

    def call_rematch(self, caller, number):
        """The host's call seats everyone. A seat's reserves the others' until they call too."""
        answer, by_host = caller.rematch(), number is None
        if self.referee.status != "finished":
            assert code(answer) == "game_not_finished"
            return
        if not self.next_id:
            self.next_id = ok(answer)["game"]["id"]
            self.next_seats = [
                Seat(
                    UNCLAIMED if seat.token and by_host else None,
                    seat.bot,
                    seat.user_id,
                    away=seat.away and by_host,
                    reserved=bool(seat.token) and not by_host,
                )
                for seat in self.seats
            ]
        seat = None if by_host else self.next_seats[number]
        if refused(answer, seat and seat.open and "seat_taken"):
            return
        assert (ok(answer)["game"]["id"], ok(answer)["game"]["you"]) == (self.next_id, number)
        if seat:
            assert seat.token in (None, UNCLAIMED, ok(answer)["token"])
            seat.token, seat.reserved, seat.away = ok(answer)["token"], False, False

    def decline_rematch(self, caller, number):
        answer = caller.rematch(decline=True)
        if not refused(
            answer,
            not self.next_id and "no_rematch",
            number is None and "forbidden",
            self.next_id and number is not None and self.next_seats[number].token and "no_rematch",
        ):
            assert ok(answer)["token"] is None
            self.next_seats[number] = Seat()

    @rule(route=st.sampled_from(["", "/text", "/events", "/record"]))
    def a_stranger_looks(self, route):
        answer = self.host.spectator().through(self.keyless_api).get(route)
        assert code(answer) == "token_required" if self.private else answer.is_success

    @rule(number=seats)
    def ask_for_a_hint(self, number):
        caller, own = self.caller(number)
        refused(
            caller.get("/hint", bot="random"),
            own and self.ranked and "forbidden",
            (turn := self.referee.turn) is None and "no_hand_in_play",
            own and turn is not None and own is not self.seats[turn] and "not_your_turn",
        )

    @precondition(lambda self: self.referee.status == "playing")
    @rule(turns=st.integers(1, 30))
    def play_on(self, turns):
        for _ in range(turns):
            if self.referee.status == "playing":
                move = self.referee.legal_moves()[0]
                ok(self.caller(self.referee.turn)[0].move(move))
                self.referee.move(move)
                self.follow_automatic_moves(own_moves=1)

    def follow_automatic_moves(self, own_moves=0):
        """Only bots and those away or resigned are played for, until someone present is on turn."""
        events = ok(self.host.get("/events", after=self.version, limit=1000))["events"]
        self.version += len(events)
        moves = [event for event in events if event["type"] in ("played", "passed")]
        is_paused = self.people() and all(seat.away for seat in self.people())
        for event in moves[own_moves:]:
            seat, move = self.seats[self.referee.turn], event["card"] or "pass"
            assert seat.bot or seat.resigned or (seat.away and not is_paused)
            assert event["timed_out"] == seat.away
            assert move in self.referee.legal_moves()
            seat.missed_turns += seat.away
            self.referee.move(move)
        if self.referee.status == "playing":
            seat = self.seats[self.referee.turn]
            assert seat.token
            assert not seat.resigned
            assert is_paused or not seat.away

    @rule(user=users)
    def quick_match(self, user):
        """A table of three fills in order, and a user who is waiting there keeps the seat."""
        body = {"queue": f"{self.tag} queue", "players": 3, "start_after_seconds": 3600}
        # Each table has new users, since whether a dealt one is seated again depends on the time.
        user_id = user and f"{self.tag} table {self.tables_filled} {user}"
        seating = ok(self.api.post("/v1/quick-match", json=body | {"user_id": user_id}))
        entry = user_id, seating["game"]["id"], seating["seat"], seating["token"]
        if user_id and user_id in [waiting[0] for waiting in self.queue]:
            assert entry in self.queue
            return
        assert seating["seat"] == len(self.queue)
        assert all(waiting[1] == entry[1] for waiting in self.queue)
        self.queue = [*self.queue, entry] if len(self.queue) < 2 else []
        self.tables_filled += not self.queue
        assert seating["game"]["status"] == ("waiting" if self.queue else "playing")

    @rule(user=users, finished=st.booleans())
    def list_games(self, user, finished):
        query = {"user_id": self.label(user)} if user else {"tag": self.tag}
        games = ok(self.api.get("/v1/games", params=query | {"finished": finished}))["games"]
        is_seated = not user or self.seat_of(self.label(user)) is not None
        fits = is_seated and finished == (self.referee.status == "finished")
        if self.next_id and not finished:
            fits = not user or self.label(user) in [seat.user_id for seat in self.next_seats]
            assert [game["id"] for game in games] == [self.next_id] * fits
            return
        assert [game["id"] for game in games] == [self.host.id] * fits
        for game in games:
            self.referee.check(game, sees=())

    @rule(number=seats)
    def every_token_follows_its_holder(self, number):
        tokens = ok(self.host.spectator().get("/tokens"))
        assert tokens["seat_tokens"] == [seat.token for seat in self.seats]
        caller, own = self.caller(number)
        if own:
            view = caller.view()
            assert self.seats[view["you"]] is own
            assert not any(seat["user_id"] for seat in view["seats"])
            self.referee.check(view, sees=[view["you"]])
            named = set(re.findall(r"\b(?:10|[2-9AJQK])[CDHS]\b", caller.text()))
            assert named - self.referee.table == self.referee.hands[view["you"]]

    @invariant()
    def the_host_sees_what_the_model_does(self):
        self.follow_automatic_moves()
        view = self.host.view()
        self.referee.check(view, sees=range(6))
        check_seats(view, self.seats)


def test_an_apps_table_agrees_with_the_model(app_server, run_machine):
    with Api(app_server.url, headers={"X-API-Key": APP_KEY}) as api, Api(app_server.url) as keyless:
        run_machine(lambda: AppTable(api, keyless), examples=40)
