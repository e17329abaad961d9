"""Games that a release stored open whole under today's server, and play to their end."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import cycle, product

import pytest

from sevens_engine import replay
from tests.harness.api import Api, Caller, code, events_in, first_legal, ok
from tests.harness.processes import Redis, Server, eventually
from tests.release.releases import RELEASES, Release
from tests.release.stored import SAMPLES, Sample


def like(released, current):
    """Today's answer, without the fields that it has gained since the release."""
    if isinstance(released, dict) and isinstance(current, dict):
        return {name: like(released[name], current[name]) for name in released if name in current}
    if isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        return list(map(like, released, current))
    return current


def read_everything(api, sample):
    """What each token, revoked or not, is told by each route that reads."""
    answers = {}
    for game_id, token in sample.tokens:
        caller = Caller(api, game_id, token)
        for route in ("", "/legal-moves", "/record", "/events"):
            response = caller.get(route, **{"limit": 1000} if route == "/events" else {})
            answers[game_id, token, route] = ok(response) if response.is_success else code(response)
    return answers


def viewers(api, sample):
    """The seat that each token holds, or the code that refuses it."""
    responses = [Caller(api, *each).get() for each in sample.tokens]
    return [ok(each)["you"] if each.is_success else code(each) for each in responses]


def repeat_everything(api, sample):
    """What each repeated request is told, apart from the game as it is now."""
    answers = []
    for request in sample.requests:
        headers = {n: v for n, v in request.headers.items() if n != "host"}
        response = api.request(
            request.method, request.url.path, content=request.content, headers=headers
        )
        body = response.json()
        answers.append(
            {
                "request": (request.url.path, request.content),
                "status": response.status_code,
                "replayed": response.headers.get("Idempotent-Replayed"),
                "id": body.get("game", body).get("id"),
            }
            | {name: body.get(name) for name in ("code", "seat", "token", "host_token")}
            | {"seat_tokens": body.get("seat_tokens")}
        )
    return answers


@dataclass
class Stored:
    """A sample, and what the release said about it last."""

    sample: Sample
    reads: dict
    viewers: list
    repeats: list


@dataclass
class Upgraded:
    """Today's server, on the store that a release has left."""

    version: str
    api: Api
    games: dict
    timed: Caller
    timed_view: dict
    timed_events: list
    much_changed: Caller


def pytest_generate_tests(metafunc):
    """The releases take the stores in turn, and with `--long` each is tried on both."""
    stores = ["sqlite", "redis"]
    pairs = (
        product(RELEASES, stores) if metafunc.config.option.long else zip(RELEASES, cycle(stores))
    )
    metafunc.parametrize("upgraded", list(pairs), indirect=True, ids="-".join)


@pytest.fixture(scope="module")
def upgraded(request, tmp_path_factory):
    version, kind = request.param
    release = Release(version).install()
    with Redis() as redis:
        on_disk = {"data_dir": tmp_path_factory.mktemp("data")}
        store = {"redis_url": redis.url} if kind == "redis" else on_disk
        with release.serving(**store) as (server, api):
            games = {}
            for make in SAMPLES:
                sample = make(api)
                said = (ask(api, sample) for ask in (read_everything, viewers, repeat_everything))
                games[make] = Stored(sample, *said)
            much_changed = api.create()
            for _ in range(199):
                ok(much_changed.change_seat(0, name="North"))
            timed = api.create(auto_deal=True, turn_seconds=1, rules={"hands_to_win": 10})
            eventually(lambda: any(event["timed_out"] for event in timed.events()))
            timed_events, timed_view = timed.events(), timed.view()
            server.stop()
        with Server(**store) as server, Api(server.url) as api:
            timed, much_changed = timed.through(api), much_changed.through(api)
            yield Upgraded(version, api, games, timed, timed_view, timed_events, much_changed)


def play_to_the_end(host, seats):
    """Fill the open seats, and make each move with the token of its seat."""
    view = host.view()
    for _ in [seat for seat in view["seats"] if seat["open"]]:
        joined = ok(host.spectator().join())
        seats[joined["seat"]], view = joined["token"], joined["game"]
    while view["status"] != "finished":
        if view["status"] == "playing":
            player = host.holding(seats[view["turn"]])
            view = ok(player.move(first_legal(player.view()), expected_version=view["version"]))
        else:
            view = ok(host.deal())
    return host.view()


@pytest.mark.parametrize("make", SAMPLES, ids=lambda make: make.__name__)
def test_a_stored_game_opens_whole_and_plays_to_its_end(upgraded, make):
    api, stored = upgraded.api, upgraded.games[make]
    sample = stored.sample
    host, seats = sample.host.through(api), dict(sample.seats)
    before, record, page = (
        stored.reads[host.id, host.token, route] for route in ("", "/record", "/events")
    )
    assert before["status"] == SAMPLES[make]
    assert stored.repeats[0]["replayed"] == "true"

    def check_tokens_and_keys():
        version = host.view()["version"]
        assert viewers(api, sample) == stored.viewers
        assert repeat_everything(api, sample) == stored.repeats
        assert host.view()["version"] == version

    check_tokens_and_keys()
    assert like(stored.reads, read_everything(api, sample)) == stored.reads

    # The first write stores the game in today's format, and must change nothing else.
    written = host
    if before["next_game_id"]:
        written = Caller(api, before["next_game_id"], ok(host.rematch())["token"])
    view = stored.reads[written.id, written.token, ""]
    if view["status"] == "finished":  # It takes no other change. The last seat is a bot's.
        ok(written.change_seat(len(view["seats"]) - 1, new_token=True))
    else:
        ok(written.change_seat(0, name=view["seats"][0]["name"]))
    after = written.view()
    assert like(view, after) == view | {
        "version": view["version"] + 1,
        "expires_at": after["expires_at"],
    }
    check_tokens_and_keys()

    end = play_to_the_end(host, seats)
    check_tokens_and_keys()
    events, hands = host.events(), host.record()["hands"]
    assert like(page["events"], events[: before["version"]]) == page["events"]
    assert like(record["hands"], hands[: len(record["hands"])]) == record["hands"]
    assert replay(host.record()).winner == end["winner"] is not None
    assert before["seed_sha256"] in (None, sha256(end["seed"].encode()).hexdigest())
    with host.stream() as stream:
        heard = list(events_in(stream))
    assert (heard, heard[-1]["type"]) == (events[: len(heard)], "game_ended")

    check_rematch(host, seats, before["next_game_id"])
    check_tokens_and_keys()


def check_rematch(host, seats, called_already):
    """Each player gets a token for the same seat of one next game, which plays to its end."""
    ended = host.view()
    answer = ok(host.rematch())
    next_game, next_seats = Caller(host.api, answer["game"]["id"], answer["token"]), {}
    assert next_game.id == host.view()["next_game_id"] == (called_already or next_game.id)
    for option in ("rules", "metadata", "auto_deal", "auto_pass", "turn_seconds"):
        assert answer["game"][option] == ended[option]
    for seat, token in seats.items():
        player = host.holding(token)
        if ended["seats"][seat]["bot"]:
            assert code(player.rematch()) == "invalid_token"
        elif answer["game"]["seats"][seat]["bot"]:
            assert code(player.rematch()) == "seat_taken"
        else:
            next_seats[seat] = ok(player.rematch())["token"]
            assert ok(player.rematch())["token"] == next_seats[seat]
            view = next_game.holding(next_seats[seat]).view()
            assert (view["you"], view["seats"][seat]["name"]) == (
                seat,
                ended["seats"][seat]["name"],
            )
            assert code(next_game.holding(token).get()) == "invalid_token"
    assert play_to_the_end(next_game, next_seats)["winner"] is not None


def test_a_stored_key_is_refused_with_another_request(upgraded):
    for stored in upgraded.games.values():
        create = stored.sample.requests[0]
        headers = {"Idempotency-Key": create.headers["Idempotency-Key"]}
        refused = upgraded.api.post("/v1/games", json={"players": 5}, headers=headers)
        assert code(refused) == "idempotency_key_reused"


def test_a_stored_clock_runs_on(upgraded):
    """Its turn ends at the deadline, or starts again if that came while no server was up."""
    timed, view, earlier = upgraded.timed, upgraded.timed_view, upgraded.timed_events
    version = timed.view()["version"]
    eventually(lambda: any(event["timed_out"] for event in timed.events()[version:]))
    events = timed.events()
    assert like(earlier, events[: len(earlier)]) == earlier
    following = events[view["version"]]
    if following["type"] == "clock_restarted":
        assert following["at"] >= view["turn_deadline"]
    else:
        assert (following["timed_out"], following["at"]) == (True, view["turn_deadline"])


def test_a_table_near_its_limit_of_seat_changes_keeps_what_it_had_left(upgraded):
    """0.1.0 counted the changes of all tokens together, so each token's count starts afresh."""
    assert (
        ok(upgraded.much_changed.change_seat(0, name="Last"))["game"]["seats"][0]["name"] == "Last"
    )
    one_more = upgraded.much_changed.change_seat(0, name="One more")
    assert one_more.status_code == (200 if upgraded.version == "0.1.0" else 409)
