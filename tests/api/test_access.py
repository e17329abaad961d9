"""Who may see and do what."""

import json
import re

import pytest

from tests.harness.api import Api, Caller, code, first_legal, ok
from tests.harness.processes import Server, eventually
from tests.harness.vectors import WORKED_DEAL
from tests.referee import PACK

CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")


def test_a_spectator_may_only_look(api):
    spectator = api.create(metadata={"id": "1"}).spectator()
    assert (spectator.view()["you"], spectator.view()["metadata"]) == (None, None)
    for refused in (
        spectator.deal(),
        spectator.move("7D"),
        spectator.move("pass"),
        spectator.get("/legal-moves"),
        spectator.get(as_seat=0),
        spectator.change_seat(0, name="x"),
        spectator.rematch(),
        spectator.delete(),
    ):
        assert code(refused) == "token_required"
        assert refused.headers["WWW-Authenticate"] == "Bearer"


def test_a_seat_may_not_do_what_is_the_hosts(api):
    seat = api.create().seat(0)
    for refused in (
        seat.deal(hands=WORKED_DEAL),
        seat.get(as_seat=1),
        seat.change_seat(1, name="x"),
        seat.change_seat(0, new_token=True),
        seat.delete(),
    ):
        assert code(refused) == "forbidden"


def test_a_wrong_token_is_never_a_quiet_spectator_and_locks_nobody_out(api):
    host, other = api.create(players=2), api.create()
    own = host.seat_tokens[0]
    tokens = [other.token, *other.seat_tokens, own[:-1], own.replace("seat0", "seat1"), "x"]
    headers = [*(f"Bearer {token}" for token in tokens), "Bearer", "", own, "Bearer é".encode()]
    for header in headers:
        for route in ("", "/events", "/record", "/stream"):
            response = api.get(host.path + route, headers={"Authorization": header})
            assert code(response) == "invalid_token"
    assert ok(api.get(host.path, headers={"Authorization": f"bearer {own}"}))["you"] == 0


@pytest.mark.parametrize("query", ["as-seat=1", "as_seat=1&as_seat=2", "as_seat=4", "as_seat="])
def test_a_mistyped_as_seat_is_refused_and_shows_no_hands(api, query):
    host = api.create(auto_deal=True)
    assert code(api.get(f"{host.path}?{query}", headers=host.headers())) == "invalid_request"


@pytest.mark.parametrize("game_id", ["0" * 22, "x", "{a}", "a}:log", "%00", "%ff", "x" * 5000])
def test_an_id_of_any_shape_is_simply_not_found(api, game_id):
    assert code(Caller(api, game_id).get()) == "game_not_found"


@pytest.mark.parametrize(
    ("players", "seed", "rules"),
    [
        (2, None, {}),
        pytest.param(4, "a chosen secret", {"hands_to_win": 2}, marks=pytest.mark.slow),
        (6, None, {"voluntary_passes": 1}),
    ],
)
def test_nothing_hidden_is_ever_told(redis_server, players, seed, rules):
    """Every answer and error to every seat and a spectator, at every turn, and then the log."""
    with Server(redis_url=redis_server.url) as server, Api(server.url) as api:
        host = api.create(players=players, seed=seed, rules=rules, metadata={"id": "host's own"})
        truth = host.view()
        secrets = [host.token, *host.seat_tokens, "host's own"]
        if seed:
            secrets += [seed, truth["seed_sha256"]]
        while truth["status"] != "finished":
            truth = ok(host.move(first_legal(truth)) if truth["turn"] is not None else host.deal())
            for seat in (None, *range(players)):
                caller = host.spectator() if seat is None else host.seat(seat)
                for text, allowed in all_that_is_told(caller, seat, truth):
                    assert set(CARD.findall(text)) <= allowed
                    assert not [secret for secret in secrets if secret in text]
                    assert truth["status"] == "finished" or truth["seed"] not in text

        api.get(f"/v1/games/{host.token}?token={host.token}", headers={"X-Request-ID": "the-last"})
        log = eventually(lambda: "the-last" in server.output() and server.output())
    assert not [secret for secret in (*secrets, truth["seed"], host.id) if secret in log]
    assert not CARD.search(log)


def all_that_is_told(caller, seat, truth):
    """Each answer's text, and the cards that it may name."""
    number, playing = truth["hand_number"], truth["status"] == "playing"
    own = set() if seat is None else set(truth["seats"][seat]["cards"])
    known = own | set(truth["moves"]) | {"7D"} if playing else set(PACK)

    view = caller.view()
    last_hand = view.pop("last_hand")
    assert last_hand is None or last_hand["hand_number"] == number - playing
    yield json.dumps(view), known
    yield caller.get("/legal-moves").text, own
    yield caller.get("/events", after=truth["version"] - 1).text, known
    record = caller.record()
    assert len(record.pop("hands")) == number - playing
    yield json.dumps(record), {"7D"}

    # A refusal must read the same whoever holds the card, so it names no other.
    if playing:
        hidden = [card for card in PACK if card not in known]
        refusals = [caller.move(card) for card in (hidden[0], hidden[-1])] if hidden else []
        assert len({CARD.sub("", refused.text) for refused in refusals}) <= 1
        if refusals:
            yield refusals[0].text, {hidden[0]}
        if seat != truth["turn"] or not truth["legal_moves"]["can_pass"]:
            yield caller.move("pass").text, own
