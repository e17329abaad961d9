"""Webhooks, and the setting that names their receivers."""

import ssl
import subprocess
import sys
import time
from base64 import b64encode
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial

import pytest

from sevens_service.settings import Settings, StartupError
from tests.harness.api import Api, first_legal, ok
from tests.harness.processes import Server, eventually
from tests.harness.webhooks import SECRETS, Receiver

HOOKED = f"[a]\nkeys = ['a']\nwebhook_url = 'http://a:b@127.0.0.1'\nwebhook_secrets = {SECRETS}\n"


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@contextmanager
def sending(receiver, fields="", variables=None, **settings):
    """A server that sends the receiver its webhooks, and its app's caller."""

    class WithVariables(Server):
        def environment(self):
            kept = super().environment().items()
            return {k: v for k, v in kept if not k.lower().endswith("_proxy")} | (variables or {})

    with (
        WithVariables(apps=receiver.app("chat", "the-key") + fields, **settings) as server,
        Api(server.url, headers={"X-API-Key": "the-key"}) as api,
    ):
        yield server, api


def outcomes(api, outcome):
    return api.metric(f'sevens_webhooks_total{{app="chat",outcome="{outcome}"}}')


def test_the_app_gets_the_creation_each_timeout_and_the_end(deployment):
    receiver = deployment.receiver
    host = deployment.chat.create(seats=[{"user_id": "a"}, {}], turn_seconds=1, tag="hooks")
    eventually(lambda: receiver.version_of(host.id) == 0)
    ok(host.deal())
    eventually(lambda: receiver.version_of(host.id) >= 2)
    ok(host.change_seat(1, bot="random"))
    ended = ok(host.change_seat(0, bot="random"))["game"]
    eventually(lambda: receiver.version_of(host.id) == ended["version"])
    first, *_ = deliveries = receiver.of(host.id)
    assert (first.game["tag"], first.game["seats"][0]["user_id"]) == ("hooks", "a")
    assert all(seat["cards"] is None for each in deliveries for seat in each.game["seats"])
    assert len({each.id for each in deliveries}) == len(
        {each.game["version"] for each in deliveries}
    )


@pytest.mark.slow
def test_a_failure_is_retried_under_the_same_id_and_shows_with_no_secret():
    with (
        Receiver() as receiver,
        Server(apps=receiver.app("chat", "the-key"), timeouts={"webhook": 1}) as server,
        Api(server.url, headers={"X-API-Key": "the-key"}) as api,
    ):
        receiver.status = 307
        host, deleted = api.create(), api.create()
        eventually(lambda: receiver.of(host.id) and receiver.of(deleted.id))
        eventually(lambda: api.metric('sevens_webhook_backlog{app="chat"}') == 2)
        deleted.delete()
        receiver.status = 200
        eventually(lambda: api.metric('sevens_webhook_backlog{app="chat"}') == 0)
        assert receiver.version_of(deleted.id) == -1
        assert outcomes(api, "dropped") == 0
        assert [each.status for each in receiver.of(host.id)][-2:] == [307, 200]
        assert len({each.id for each in receiver.of(host.id)}) == 1
        assert api.metric('sevens_webhooks_total{app="chat",outcome="failed"}') >= 2

        receiver.may_answer.clear()
        ok(host.deal())
        eventually(lambda: "no answer in 1 s" in server.output())
        assert "HTTP 307" in server.output()
        for secret in ("the-key", SECRETS[0], receiver.url, host.id):
            assert secret not in server.output() + api.get("/metrics").text


@pytest.mark.slow
def test_the_moves_made_during_an_outage_do_not_lengthen_the_delay(receiver):
    with sending(receiver) as (_, api):
        receiver.status, began = 500, time.time()
        host = api.create(auto_deal=True)
        view = host.view()
        for attempts in range(1, 13):
            eventually(lambda: len(receiver.deliveries) >= attempts)  # noqa: B023
            view = ok(host.move(first_legal(view)))
        eventually(lambda: receiver.deliveries[-1].game["version"] == view["version"])
        receiver.status = 204
        eventually(
            lambda: receiver.version_of(host.id) == view["version"], time.time() - began + 10
        )


@pytest.mark.slow
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_all_of_an_apps_webhooks_on_every_instance(
    receiver, own_redis, as_date
):
    with sending(receiver, redis_url=own_redis.url) as (_, api):
        until = int(time.time()) + 4
        receiver.status = 429
        receiver.answer_headers = {
            "Retry-After": formatdate(until, usegmt=True) if as_date else "4"
        }
        first = api.create()
        eventually(lambda: own_redis.client.keys("sevens:register:hold:*"))
    receiver.status = 204
    with sending(receiver, redis_url=own_redis.url) as (_, api):
        second = api.create()
        eventually(lambda: receiver.version_of(first.id) == receiver.version_of(second.id) == 0, 40)
    assert min(each.at for each in receiver.deliveries[1:]) >= until - 0.01


@pytest.mark.parametrize(("status", "retry_after"), [(410, "soon"), (503, "9" * 400)])
def test_a_receiver_that_is_gone_is_left_alone_for_an_hour(
    receiver, own_redis, status, retry_after
):
    def due_times():
        queues = own_redis.client.keys("sevens:queue:{webhooks:*:due")
        tasks = (own_redis.client.zrange(each, 0, -1, withscores=True) for each in queues)
        return [due / 1000 - time.time() for some in tasks for _, due in some]

    receiver.status, receiver.answer_headers = status, {"Retry-After": retry_after}
    with sending(receiver, redis_url=own_redis.url) as (_, api):
        for games in (1, 2):
            api.create()
            eventually(lambda: sum(3500 < each <= 3600 for each in due_times()) == games)  # noqa: B023
    assert len(receiver.deliveries) == 1


def test_the_address_is_sent_as_written_with_its_login_and_the_apps_headers(receiver):
    target = "/a%2Fb/../c%7e?sig=a%2Fb%3d+c&d=[1]"
    receiver.url = f"http://me:p%40ss€@127.0.0.1:{receiver.server_port}{target}"
    with sending(receiver, "webhook_headers = {X-Token = 'sesame', user-agent = 'own'}") as (
        _,
        api,
    ):
        api.create()
        [delivery] = eventually(lambda: receiver.deliveries)
    assert delivery.target == target
    assert delivery.headers["Authorization"] == f"Basic {b64encode('me:p@ss€'.encode()).decode()}"
    assert (delivery.headers["X-Token"], delivery.headers.get_all("User-Agent")) == (
        "sesame",
        ["own"],
    )


def test_a_proxy_is_used_except_for_loopback(receiver):
    """The receiver plays the proxy too, which is asked for a whole address."""
    own, proxy = receiver.url, {"HTTP_PROXY": f"127.0.0.1:{receiver.server_port}"}
    for url, target in (("http://hooks.invalid/a%2Fb",) * 2, (own, "/sevens")):
        receiver.url = url
        with sending(receiver, variables=proxy) as (_, api):
            host = api.create()
            assert eventually(partial(receiver.of, host.id))[0].target == target


@pytest.mark.slow
def test_a_private_certificate_authority_is_trusted_by_ssl_cert_file(tmp_path):
    flags = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out crt"
    names = "-subj /CN=hooks -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", "req", *flags.split(), *names.split()], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "crt", tmp_path / "key")
    receiver = Receiver()
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    receiver.url = receiver.url.replace("http", "https")
    with receiver:
        with sending(receiver) as (server, api):
            api.create()
            eventually(lambda: "CertificateError" in server.output())
        fresh = [sys.executable, "-P", "-m", "sevens_cli"]  # Certificates are read at import.
        trust = {"SSL_CERT_FILE": str(tmp_path / "crt")}
        with sending(receiver, variables=trust, program=fresh) as (_, api):
            host = api.create()
            eventually(lambda: receiver.version_of(host.id) == 0)


def test_an_app_can_ask_for_results_alone_even_with_no_archive(receiver):
    with sending(receiver, "webhook_types = ['game.finished']", archive_url="none") as (_, api):
        api.create(auto_deal=True)
        ended = (host := api.create()).play_hand()
        [result] = eventually(lambda: receiver.results_of(host.id))
    assert (result["seq"], result["winner"]) == (None, ended["winner"])
    assert [each["timestamp"] for each in receiver.messages] == [result["finished_at"]]


@pytest.mark.slow
def test_a_webhook_whose_game_expires_is_counted_as_dropped(receiver):
    receiver.status = 500
    with sending(receiver, game_ttl=2) as (server, api):
        api.create()
        eventually(lambda: outcomes(api, "dropped") == 1, 40)
        eventually(lambda: "webhook dropped" in server.output())


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("hunter2", "the path of a file that can be read: No such file"),
        ("[chat]\nkeys = [hunter2]", "valid TOML, and is not at line 2, column 9"),
        ("keys = ['hunter2']", "a table for each app"),
        ("[chat]\nkeys = 'hunter2'", "[chat] has `keys`, a list"),
        ("[chat]\nkeys = []", "[chat] has `keys`, a list"),
        ("[chat]\nkeys = ['a']\nhunter2 = 1", "no fields but keys"),
        ("['hunter2 !']\nkeys = ['a']", "apps named with"),
        ("[a]\nkeys = ['hunter2']\n[b]\nkeys = ['hunter2']", "share no key"),
        ("[a]\nkeys = ['plain']", "both SEVENS_APPS and SEVENS_API_KEYS"),
        ("[a]\nkeys = ['a']\nwebhook_url = 'ftp://hunter2'", "starts with http://"),
        ("[a]\nkeys = ['a']\nwebhook_url = 'http://127.0.0.1/hunter2'", "`webhook_secrets`"),
        (
            "[a]\nkeys = ['a']\nwebhook_url = 'http://127.0.0.1'\nwebhook_secrets = ['hunter2']",
            "whsec_",
        ),
        (HOOKED.replace(SECRETS[1], "whsec_hunter22"), "at least 24 bytes"),
        ("[a]\nkeys = ['a']\nwebhook_types = ['game.changed']", "a `webhook_url`"),
        (HOOKED + "webhook_types = ['hunter2']", "`webhook_types`, a list"),
        (HOOKED + "webhook_types = []", "`webhook_types`, a list"),
        (HOOKED + "webhook_headers = ['hunter2']", "`webhook_headers`, a table"),
        (HOOKED + 'webhook_headers = {A = "hunter2\\nB: c"}', "`webhook_headers`, a table"),
        (HOOKED + "webhook_headers = {Webhook-Id = 'hunter2'}", "`webhook_headers`, a table"),
        (HOOKED + "webhook_headers = {Authorization = 'hunter2'}", "and not both"),
    ],
)
def test_a_bad_setting_is_one_line_with_no_key(monkeypatch, setting, said):
    monkeypatch.setenv("SEVENS_APPS", setting)
    monkeypatch.setenv("SEVENS_API_KEYS", "plain")
    with pytest.raises(StartupError) as refused:
        Settings.load({})
    [line] = str(refused.value).splitlines()
    assert said in line
    assert "hunter2" not in line
