"""An app's table, where people come, go and are away, compared with a naive model of its seats."""

from dataclasses import dataclass
from uuid import uuid4

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.fuzz.conftest import APP_KEY
from tests.harness.api import Api, code, ok
from tests.referee import Referee

USERS = ["a", "b", "七"]
SEED = "seating"

users = st.none() | st.sampled_from(USERS)
seats = st.integers(0, 5)


@dataclass
class Seat:
    token: str | None = None
    bot: str | None = None
    user_id: str | None = None
    away: bool = False
    missed_turns: int = 0

    @property
    def open(self):
        return not (self.token or self.bot)


def refused(response, *refusals):
    """Whether a request had to be refused, by the first of these that applies."""
    if refusal := next(filter(None, refusals), None):
        assert code(response) == refusal
    else:
        ok(response)
    return bool(refusal)


class AppTable(RuleBasedStateMachine):
    def __init__(self, api):
        super().__init__()
        self.api = api
        # Lists outlive an example, so each has labels of its own.
        self.tag = str(uuid4())
        self.queue = []

    def label(self, user):
        return user and f"{self.tag} {user}"

    @initialize(are_open=st.lists(st.booleans(), min_size=2, max_size=6))
    def create(self, are_open):
        self.host = self.api.create(
            seats=[{"open": is_open} for is_open in are_open],
            seed=SEED,
            rules={"hands_to_win": 2},
            tag=self.tag,
        )
        self.seats = [Seat(token) for token in self.host.seat_tokens]
        self.referee = Referee(len(self.seats), SEED, hands_to_win=2)
        self.version = 0

    def people(self):
        return [seat for seat in self.seats if seat.token]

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
            user and not by_host and "token_required",
            seated is None and self.referee.status == "finished" and "game_finished",
            seated is None and not empty and "table_full",
        ):
            return
        number = empty[0] if seated is None else seated
        if seated is None:
            self.seats[number].token, self.seats[number].user_id = ok(answer)["token"], user_id
        assert (ok(answer)["seat"], ok(answer)["token"]) == (number, self.seats[number].token)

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
            user and not self.seats[number].token and "invalid_request",
            self.seat_of(user_id) not in (None, number) and "invalid_request",
        ):
            self.seats[number].user_id = user_id

    @rule(who=st.none() | seats, number=seats, away=st.booleans())
    def set_away(self, who, number, away):
        (caller, own), number = self.caller(who), number % len(self.seats)
        seat = self.seats[number]
        if not refused(
            caller.change_seat(number, away=away),
            own and own is not seat and "forbidden",
            away and not seat.token and "invalid_request",
        ):
            seat.away = away

    @rule(number=seats)
    def leave(self, number):
        number %= len(self.seats)
        answer = self.caller(number)[0].change_seat(number, open=True)
        if not refused(answer, self.referee.status == "playing" and "hand_in_play"):
            self.seats[number] = Seat(missed_turns=self.seats[number].missed_turns)

    @rule(who=st.none() | seats, open_seats=st.sampled_from([None, "drop", "random"]))
    def deal(self, who, open_seats):
        caller, own = self.caller(who)
        kept = [n for n, seat in enumerate(self.seats) if not seat.open]
        some_open, status = len(kept) < len(self.seats), self.referee.status
        cannot_drop = open_seats == "drop" and (status != "waiting" or len(kept) < 2)
        if refused(
            caller.deal(open_seats=open_seats),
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
        for seat in self.seats:
            seat.bot = open_seats if seat.open else seat.bot
        self.referee.deal(None)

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
        """Only bots and absent people are played for, until someone present is on turn."""
        events = ok(self.host.get("/events", after=self.version, limit=1000))["events"]
        self.version += len(events)
        moves = [event for event in events if event["type"] in ("played", "passed")]
        is_paused = self.people() and all(seat.away for seat in self.people())
        for event in moves[own_moves:]:
            seat, move = self.seats[self.referee.turn], event["card"] or "pass"
            assert seat.bot or (seat.away and not is_paused)
            assert event["timed_out"] == seat.away
            assert move in self.referee.legal_moves()
            seat.missed_turns += seat.away
            self.referee.move(move)
        if self.referee.status == "playing":
            seat = self.seats[self.referee.turn]
            assert seat.token
            assert is_paused or not seat.away

    @rule(user=users)
    def quick_match(self, user):
        """A table of three fills in order, and a user who is waiting there keeps the seat."""
        body = {"queue": f"{self.tag} queue", "players": 3, "start_after_seconds": 3600}
        user_id = user and f"{self.tag} waiting {user}"
        seating = ok(self.api.post("/v1/quick-match", json=body | {"user_id": user_id}))
        entry = user_id, seating["game"]["id"], seating["seat"], seating["token"]
        if user_id and user_id in [waiting[0] for waiting in self.queue]:
            assert entry in self.queue
            return
        assert seating["seat"] == len(self.queue)
        assert all(waiting[1] == entry[1] for waiting in self.queue)
        self.queue = [*self.queue, entry] if len(self.queue) < 2 else []
        assert seating["game"]["status"] == ("waiting" if self.queue else "playing")

    @rule(user=users, finished=st.booleans())
    def list_games(self, user, finished):
        query = {"user_id": self.label(user)} if user else {"tag": self.tag}
        games = ok(self.api.get("/v1/games", params=query | {"finished": finished}))["games"]
        is_seated = not user or self.seat_of(self.label(user)) is not None
        fits = is_seated and finished == (self.referee.status == "finished")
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

    @invariant()
    def the_host_sees_what_the_model_does(self):
        self.follow_automatic_moves()
        view = self.host.view()
        self.referee.check(view, sees=range(6))
        for shown, seat in zip(view["seats"], self.seats, strict=True):
            for name in ("open", "bot", "user_id", "away", "missed_turns"):
                assert shown[name] == getattr(seat, name)


def test_an_apps_table_agrees_with_the_model(app_server, run_machine):
    with Api(app_server.url, headers={"X-API-Key": APP_KEY}) as api:
        run_machine(lambda: AppTable(api), examples=20)
