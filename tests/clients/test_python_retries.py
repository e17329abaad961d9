"""The Python client when a request goes wrong."""

import pickle
import traceback

import httpx
import pytest

from sevens_client import (
    Conflict,
    ConnectionFailed,
    InvalidRequest,
    RateLimited,
    Sevens,
    SevensError,
    Unauthorized,
    Unavailable,
)
from sevens_client.generated.models import Game as GameModel
from sevens_client.retries import Backoff
from tests.clients.proxy import Proxy
from tests.harness.api import first_legal
from tests.harness.processes import free_port


def problem(status, code):
    return {"title": "Trouble", "status": status, "code": code, "detail": "Some trouble."}


@pytest.mark.parametrize("fault", ["lose_reply", "lose_request"])
def test_a_move_applies_once_whatever_is_lost(game, proxy, fault):
    proxy.plan(fault, on="/play")
    assert game.play("7D")["moves"] == ["7D"]
    first, again = proxy.sent("/play")
    assert first["key"] == again["key"] is not None
    assert first["body"] == again["body"] == {"card": "7D", "expected_version": 1}


def test_every_other_write_survives_a_lost_reply(sevens, proxy):
    for write in ("POST /v1/games$", "/join", "/deal", "/pass", "PATCH", "/rematch", "DELETE"):
        proxy.plan("lose_reply", on=write)
    game = sevens.create_game(seats=[{"open": True}, {}, {}, {}], seed=42)
    guest = sevens.join(game.id)
    game.deal(), game.play("7D"), game.pass_turn()
    guest.update_seat(0, bot="random")
    happened = [event["type"] for event in game.events()]
    assert happened == ["seat_changed", "dealt", "played", "passed", "seat_changed", "passed"]
    game.run(first_legal)
    assert game.rematch().id == game.view()["next_game_id"]
    game.delete()
    assert proxy.faults == []
    assert len({create["key"] for create in proxy.sent("POST /v1/games$")}) == 1


def test_a_reply_that_never_comes_times_out_and_is_asked_for_again(connect, game, proxy):
    impatient = connect(proxy.url, timeout=0.5).game(game.id, game.token)
    proxy.plan("hang", on="/play")
    assert impatient.play("7D")["moves"] == ["7D"]
    assert len(proxy.sent("/play")) > 1


def test_a_move_made_on_an_old_view_is_refused(sevens, game):
    other = sevens.game(game.id, game.token)
    game.play("7D")
    with pytest.raises(Conflict, match="stale_version"):
        other.pass_turn()
    other.view()
    assert other.pass_turn()["moves"] == ["7D", "pass"]


def test_a_refusal_is_typed_and_not_retried(game, proxy):
    with pytest.raises(Conflict) as refused:
        game.seat(0).play("7D")
    assert (refused.value.code, refused.value.status) == ("not_your_turn", 409)
    assert len(proxy.sent("/play")) == 1
    assert vars(pickle.loads(pickle.dumps(refused.value))) == vars(refused.value)


def test_a_misspelt_option_is_named(sevens):
    with pytest.raises(InvalidRequest) as refused:
        sevens.create_game(seats=[{}, {"bots": "random"}])
    assert [error["field"] for error in refused.value.errors] == ["seats.1.bots"]


def test_a_503_and_a_gateways_page_are_retried_after_the_time_asked_for(game, proxy):
    proxy.plan("answer", "/play", status=502, body="<h1>Bad Gateway</h1>")
    proxy.plan("answer", "/play", status=503, body=problem(503, "storage_full"), retry_after=1)
    assert game.play("7D")["moves"] == ["7D"]
    _, refused, accepted = proxy.sent("/play")
    assert accepted["at"] - refused["at"] >= 1


def test_a_rate_limit_is_waited_out(connect, strict_server):
    with Proxy(strict_server) as proxy:
        sevens = connect(proxy.url, api_key="hasty")
        games = []
        while len(proxy.log) == len(games):
            games.append(sevens.create_game())
        assert games[-1].view()["status"] == "waiting"
        assert proxy.log[-1]["api_key"] is None
        with pytest.raises(Unauthorized, match="invalid_api_key"):
            connect(proxy.url).create_game()


def test_a_long_retry_after_is_the_callers_to_decide_about(sevens, proxy):
    proxy.plan("answer", "POST", status=429, body=problem(429, "rate_limited"), retry_after=3000)
    with pytest.raises(RateLimited) as refused:
        sevens.create_game()
    assert (refused.value.retry_after, len(proxy.log)) == (3000, 1)


def test_retries_run_out(connect, proxy):
    proxy.plan("answer", "POST", times=9, status=503, body=problem(503, "storage_unavailable"))
    with pytest.raises(Unavailable, match="storage_unavailable"):
        connect(proxy.url, retries=1).create_game()
    assert len(proxy.log) == 2


@pytest.mark.usefixtures("real_retries")
def test_delays_double_up_to_a_limit():
    backoff = Backoff(retries=7)
    for longest in (0.25, 0.5, 1, 2, 4, 8, 8):
        assert longest / 2 <= backoff.delay_after(Unavailable("any", "")) <= longest


def test_no_server_is_one_clear_error(connect):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(ConnectionFailed, match=f"No answer from http://{address}: "):
        connect(f"http://me:password@{address}", retries=0).create_game()


@pytest.mark.parametrize("status", [200, 404, 418])
def test_some_other_programs_answer_is_one_clear_error(sevens, proxy, status):
    proxy.plan("answer", "POST", status=status, body="<h1>Hello</h1>")
    with pytest.raises(SevensError, match=f"answered {status}, and not as a Sevens server"):
        sevens.create_game()


def test_new_fields_and_codes_are_accepted(sevens, proxy):
    proxy.plan("add_fields", on="", times=500)
    seat = sevens.create_game(seats=[{}, {"bot": "random"}], seed=1).seat(0)
    view = seat.run(first_legal)
    assert view["novelty"] == view["seats"][0]["novelty"] == GameModel.from_dict(view)["novelty"]

    proxy.faults.clear()
    proxy.plan("answer", "GET", status=409, body=problem(409, "table_on_fire") | {"heat": 9})
    with pytest.raises(Conflict) as refused:
        seat.view()
    assert refused.value.code == "table_on_fire"


def test_tokens_stay_out_of_reprs_and_errors(sevens, game):
    assert repr(game.seat(1)).endswith(f"Game {game.id} as seat 1>")
    assert repr(game).endswith(f"Game {game.id} as host>")
    for wrong in (game.token + "\n", game.token + "x"):
        with pytest.raises((ValueError, Unauthorized)) as refused:
            sevens.game(game.id, wrong)
        assert game.token not in "".join(traceback.format_exception(refused.value))


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://localhost", "http://", "http://x:99999"])
def test_a_url_that_is_not_one_is_refused_at_once(url):
    with pytest.raises(ValueError, match="must look like http://"):
        Sevens(url)


def test_an_httpx_client_of_ones_own_is_used_and_left_open(server):
    sent = []
    with httpx.Client(event_hooks={"request": [sent.append]}) as http:
        with Sevens(server.url + "/", http=http) as sevens:
            sevens.create_game()
        assert [request.url.path for request in sent] == ["/v1/games"]
        assert not http.is_closed
