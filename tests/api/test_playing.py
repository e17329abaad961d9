import pytest

from sevens_engine import replay
from tests.harness.api import code, first_legal, ok
from tests.harness.vectors import WORKED_DEAL, WORKED_OPENING, vectors


@pytest.fixture
def host(api):
    """At the worked opening's deal, with seat 0 to open."""
    host = api.create(dealer=3)
    ok(host.deal(hands=WORKED_DEAL))
    return host


@pytest.mark.parametrize("vector", vectors("games")[5:], ids=lambda vector: vector["seed"])
def test_seats_play_a_known_game_to_its_winner(either_api, vector):
    rules = vector["rules"] | {"leftover_points": "pips"}
    host = either_api.create(players=vector["players"], seed=vector["seed"], rules=rules)
    view = ok(host.seat(0).deal())
    for move, legal in zip(vector["moves"].split(), vector["legal_before_each_move"], strict=True):
        seat = host.seat(view["turn"])
        offered = ok(seat.get("/legal-moves"))
        assert offered["cards"] + ["pass"] * offered["can_pass"] == legal.split()
        view = ok(seat.move(move, expected_version=offered["version"]))
    assert (view["status"], view["winner"], view["turn"]) == ("finished", vector["winner"], None)
    assert view["last_hand"]["points"] == vector["pips_left"]
    assert replay(host.record()).winner == vector["winner"]


def test_the_worked_opening(host):
    for move in WORKED_OPENING:
        ok(host.move(move))
    view = host.seat(1).view()
    assert (view["version"], view["you"], view["opener"], view["turn"]) == (6, 1, 0, 1)
    assert (view["moves"], view["stacked"], view["dealer"]) == (WORKED_OPENING, True, 3)
    assert view["legal_moves"] == {"cards": ["9D", "8H"], "can_pass": False}
    assert host.view(as_seat=1) == view
    assert ok(host.seat(2).get("/legal-moves")) == {
        "version": 6,
        "turn": 1,
        "cards": [],
        "can_pass": False,
    }
    assert [(e["seq"], e["type"], e["seat"], e["card"], e["stacked"]) for e in host.events()] == [
        (1, "dealt", 3, None, True),
        (2, "played", 0, "7D", False),
        (3, "played", 1, "7H", False),
        (4, "played", 2, "8D", False),
        (5, "passed", 3, None, False),
        (6, "played", 0, "6D", False),
    ]


@pytest.mark.parametrize("card", ["10h", "TH", " 10♥ "])
def test_a_card_may_be_typed_in_many_ways(host, card):
    for move in ("7D", "7H", "8D", "pass", "6D", "8H", "9H", "pass", "7C", "9D"):
        ok(host.move(move))
    assert ok(host.move(card))["moves"][-1] == "10H"


def test_refusals_come_in_the_contracts_order_and_change_nothing(host):
    before = host.view()
    assert code(host.seat(1).move("KS", seat=0, expected_version=0)) == "forbidden"
    assert code(host.seat(1).move("KS", expected_version=0)) == "stale_version"
    assert code(host.seat(1).move("KS")) == "not_your_turn"
    assert code(host.move("7D", seat=1)) == "not_your_turn"
    assert code(host.seat(0).move("KS")) == "card_not_held"
    assert code(host.seat(0).move("AC")) == "opening_card_required"
    assert code(host.deal()) == "hand_in_play"
    assert code(host.move("11X")) == "invalid_request"
    assert host.view() == before
    ok(host.move("7D", seat=0))
    assert host.move("9D").json()["detail"] == "9D cannot be played until 8D is on the table."


def test_a_pass_with_a_playable_card_lists_those_cards(host):
    assert host.move("pass").json()["detail"].endswith("can play 7D.")
    for move in WORKED_OPENING:
        ok(host.move(move))
    refused = host.move("pass")
    assert code(refused) == "must_play"
    assert "9D, 8H" in refused.json()["detail"]


def test_a_deal_of_48_cards_is_a_misdeal_that_names_the_rest(api):
    refused = api.create().deal(hands=[hand[:-1] for hand in WORKED_DEAL])
    assert code(refused) == "misdeal"
    assert "10H, 7S, 8S, KS" in refused.json()["detail"]


def test_there_is_no_move_before_the_deal_or_after_the_end(api):
    host = api.create()
    assert code(host.move("7D")) == "no_hand_in_play"
    host.play_hand()
    for refused in (host.move("pass", wait=30), host.seat(1).move("7D"), host.deal()):
        assert code(refused) == "game_finished"
    assert code(host.move("pass", expected_version=1)) == "stale_version"


def test_a_match_goes_on_until_a_seat_has_won_enough_hands(either_api):
    host = either_api.create(
        players=3, dealer=2, rules={"hands_to_win": 2, "leftover_points": "cards"}
    )
    view = host.play_hand()
    assert (view["status"], view["dealer"], view["winner"]) == ("hand_over", 2, None)
    assert code(host.move("7D")) == "no_hand_in_play"
    dealt = ok(host.deal())
    assert (dealt["dealer"], dealt["moves"], dealt["last_hand"]) == (0, [], view["last_hand"])
    assert len(host.record()["hands"]) == 1
    while view["status"] != "finished":
        view = host.play_hand()

    events, hands = host.events(), host.record()["hands"]
    assert [event["seq"] for event in events] == list(range(1, view["version"] + 1))
    assert (events[-2]["result"], events[-1]["type"]) == (view["last_hand"], "game_ended")
    assert events[-1]["seat"] == view["winner"]
    assert view["seats"][view["winner"]]["hands_won"] == 2
    for seat in view["seats"]:
        assert seat["points"] == sum(hand["points"][seat["seat"]] for hand in hands)


def test_bots_passes_and_deals_happen_inside_the_request(api):
    seats = [{}, {"bot": "heuristic"}, {"bot": "random"}, {"bot": "random"}]
    host = api.create(
        seats=seats, seed=3, auto_deal=True, auto_pass=True, rules={"hands_to_win": 3}
    )
    view = host.seat(0).view()
    while view["status"] != "finished":
        assert (view["turn"], view["legal_moves"]["can_pass"]) == (0, False)
        view = ok(host.seat(0).move(first_legal(view)))
    assert ("passed", 0) in [(event["type"], event["seat"]) for event in host.events()]


def test_bots_never_alter_a_later_deal(api):
    options = {"seed": "same", "rules": {"hands_to_win": 2}, "auto_deal": True}
    records = [
        api.create(seats=[{"bot": bot}] * 3, **options).record() for bot in ("random", "heuristic")
    ]
    assert records[0]["hands"][1]["cards"] == records[1]["hands"][1]["cards"]


def test_events_come_in_pages(api):
    host = api.create(seats=[{"bot": "random"}] * 4, auto_deal=True, rules={"hands_to_win": 5})
    version = host.view()["version"]
    first = ok(host.spectator().get("/events"))
    assert (len(first["events"]), first["next_after"], first["has_more"]) == (200, 200, True)
    last = ok(host.get("/events", after=version - 2, limit=2))
    assert (len(last["events"]), last["next_after"], last["has_more"]) == (2, version, False)
    assert ok(host.get("/events", after=9999)) == {
        "events": [],
        "next_after": 9999,
        "has_more": False,
    }


def test_a_deleted_game_is_gone(either_api):
    host = either_api.create(auto_deal=True)
    assert host.delete().status_code == 204
    for refused in (host.get(), host.get("/events"), host.move("7D"), host.delete()):
        assert code(refused) == "game_not_found"


def test_any_instance_serves_any_request(api, other_api):
    host = api.create(auto_deal=True)
    view = host.view()
    while view["status"] == "playing":
        view = ok(host.through([api, other_api][view["version"] % 2]).move(first_legal(view)))
    assert host.through(other_api).view() == host.view() == view


def test_every_key_in_redis_expires(api, redis_server):
    host = api.create(key="a key that is long enough")
    ok(host.deal(key="deal"))
    keys = redis_server.client.keys(f"*{host.id}*") + redis_server.client.keys("sevens:rate:*")
    assert len(keys) > 3
    assert all(redis_server.client.ttl(key) != -1 for key in keys)
