"""Webhooks, and the setting that names their receivers."""

import pytest

from sevens_service.settings import Settings, StartupError
from tests.harness.api import Api, ok
from tests.harness.processes import Server, eventually
from tests.harness.webhooks import SECRETS, Receiver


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
        assert [each.status for each in receiver.of(host.id)][-2:] == [307, 200]
        assert len({each.id for each in receiver.of(host.id)}) == 1
        assert api.metric('sevens_webhooks_total{app="chat",outcome="failed"}') >= 2

        receiver.may_answer.clear()
        ok(host.deal())
        eventually(lambda: "no answer in 1 s" in server.output())
        assert "HTTP 307" in server.output()
        for secret in ("the-key", SECRETS[0], receiver.url, host.id):
            assert secret not in server.output() + api.get("/metrics").text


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
