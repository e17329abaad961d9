"""Games in every status, for a release to store, with a note of all that it said about them."""

from uuid import uuid4

from tests.harness.api import Caller, first_legal, ok
from tests.harness.vectors import WORKED_DEAL

HOUSE_RULES = {
    "hands_to_win": 2,
    "leftover_points": "pips",
    "opening_card": "7S",
    "voluntary_passes": 2,
}
EVERY_OPTION = {
    "seats": [{"name": "Nörth 七"}, {"open": True}, {"bot": "heuristic", "name": "Bot"}, {}],
    "rules": HOUSE_RULES,
    "seed": "a chosen seed",
    "dealer": 2,
    "turn_seconds": 86_400,
    "metadata": {"room": "12", "é": ""},
}


def key():
    return str(uuid4())


class Sample:
    """One game, every token issued for it, and every request that is safe to repeat."""

    def __init__(self, api, **options):
        self.requests = []
        created = self.send(api.post("/v1/games", json=options, headers={"Idempotency-Key": key()}))
        self.host = api.host_of(created)
        self.seats = {seat: t for seat, t in enumerate(self.host.seat_tokens) if t}
        """The latest token of each seat that has had one."""
        self.tokens = [(self.host.id, t) for t in (None, self.host.token, *self.seats.values())]
        """Each game's id with a token for it, revoked or not."""

    def send(self, response):
        self.requests.append(response.request)
        return ok(response)

    def note_token(self, answer):
        if answer["token"]:
            self.tokens.append((answer["game"]["id"], answer["token"]))
            if answer["game"]["id"] == self.host.id:
                self.seats[answer["seat"]] = answer["token"]
        return answer

    def caller(self, seat):
        return self.host if seat is None else self.host.holding(self.seats[seat])

    def join(self, **body):
        self.note_token(self.send(self.host.spectator().join(key=key(), **body)))

    def change_seat(self, seat, by=None, **body):
        self.note_token(self.send(self.caller(by).change_seat(seat, key=key(), **body)))

    def deal(self, by=None, **body):
        self.send(self.caller(by).deal(key=key(), **body))

    def move(self, move, by=None, **body):
        self.send(self.caller(by).move(move, key=key(), **body))

    def play(self, moves):
        """Moves by the host and by the seats, with and without each optional field."""
        for number in range(moves):
            view = self.host.view()
            body = [{}, {"seat": view["turn"]}, {"expected_version": view["version"]}][number % 3]
            self.move(first_legal(view), view["turn"] if number % 2 else None, **body)

    def finish(self):
        while self.host.play_hand()["status"] != "finished":
            pass

    def rematch(self, by=None):
        answer = self.note_token(self.send(self.caller(by).rematch()))
        return Caller(self.host.api, answer["game"]["id"], answer["token"])


def waiting_with_defaults(api):
    return Sample(api)


def waiting_with_open_seats(api):
    seats = [{"open": True}, {"open": True}, {"bot": "expert"}, {"open": True}, {"name": "A"}, {}]
    sample = Sample(api, seats=seats, auto_deal=True, auto_pass=True)
    sample.join(name="First", seat=1)
    sample.change_seat(1, by=1, open=True)
    sample.join(name="Second", seat=1)
    sample.change_seat(4, new_token=True, expected_version=3)
    return sample


def playing_with_every_option(api):
    sample = Sample(api, **EVERY_OPTION)
    sample.join()
    sample.deal(by=1, expected_version=1)
    sample.play(6)
    sample.change_seat(0, by=0, name="Renamed")
    sample.change_seat(1, new_token=True)
    sample.change_seat(2, bot=None)
    sample.change_seat(3, by=3, bot="random")
    sample.play(6)
    return sample


def playing_a_stacked_deal(api):
    sample = Sample(api, players=4, seed=42, rules={"voluntary_passes": 1})
    sample.deal(hands=WORKED_DEAL)
    # Seat 2 passes by choice, and seat 3 because it must.
    for seat, move in enumerate(["7D", "7H", "pass", "pass"]):
        sample.move(move, by=seat)
    return sample


def hand_over(api):
    sample = Sample(api, **EVERY_OPTION)
    sample.change_seat(1, open=False, name="Guest")
    sample.deal(hands=WORKED_DEAL)
    sample.play(3)
    sample.host.play_hand()
    return sample


def playing_a_second_hand(api):
    rules = {"hands_to_win": 3, "leftover_points": "cards"}
    sample = Sample(api, players=2, rules=rules, auto_deal=True, auto_pass=True)
    sample.host.play_hand()
    sample.play(3)
    return sample


def finished(api):
    sample = playing_with_every_option(api)
    sample.finish()
    sample.change_seat(0, new_token=True)
    return sample


def finished_by_bots(api):
    seats = [{"bot": name} for name in ("random", "heuristic", "expert")]
    return Sample(api, seats=seats, auto_deal=True)


def rematched(api):
    """Seat 1, whose token was reissued, has called for its next token. Seat 0 has not."""
    sample = finished(api)
    sample.rematch(by=1)
    sample.rematch(by=2)
    next_game = sample.rematch()
    sample.tokens.append((next_game.id, None))
    ok(next_game.deal())
    # From here on, seat 2's call for its next token is refused.
    ok(next_game.change_seat(2, bot="random"))
    return sample


SAMPLES = {
    waiting_with_defaults: "waiting",
    waiting_with_open_seats: "waiting",
    playing_with_every_option: "playing",
    playing_a_stacked_deal: "playing",
    playing_a_second_hand: "playing",
    hand_over: "hand_over",
    finished: "finished",
    finished_by_bots: "finished",
    rematched: "finished",
}
"""Each way to make a game, and the status that it leaves."""
