"""A Redis user with the manual's rules can do everything, and one with less is refused at start."""

import re
import shutil
from contextlib import contextmanager

import pytest

from sevens_service.settings import Settings, StartupError
from sevens_service.storage import check_store
from tests.harness.api import Api, ok
from tests.harness.cluster import Cluster
from tests.harness.play import play_while_followed
from tests.harness.processes import ROOT, Redis, Server, Valkey, eventually, refusal_to_start
from tests.harness.sentinel import is_in_step
from tests.harness.webhooks import Receiver

MANUAL = (ROOT / "docs/running.md").read_text(encoding="utf-8")
RULES = re.search(r"ACL SETUSER sevens on >password (.*)", MANUAL)[1]
OPTIONAL = {"info", "cluster|nodes", "auth"}
"""The service starts without the first two, and no rule applies to AUTH."""


def set_user(nodes, rules):
    for node in nodes:
        node.client.execute_command(f"ACL SETUSER sevens reset on >hunter2 {rules}")


def with_login(url):
    return url.replace("://", "://sevens:hunter2@")


@contextmanager
def deployment(kind):
    """A store with replicas: its URL, the nodes that need the user, and how to move a slot."""
    if kind == "cluster":
        with Cluster() as cluster:
            yield cluster.url, cluster.nodes, cluster.move_slot
    elif not shutil.which((program := {"redis": Redis, "valkey": Valkey}[kind]).program):
        pytest.skip("scripts/test installs Valkey")
    else:
        with program() as primary, program(replicaof=("127.0.0.1", primary.port)):
            eventually(lambda: is_in_step(primary))
            yield f"{primary.url}/1", [primary], lambda _, meanwhile: meanwhile()


def use_everything(api, receiver, move_slot):
    play_while_followed(api)
    waiting = ok(api.post("/v1/quick-match", json={"user_id": "one"}))["game"]["id"]
    assert [game["id"] for game in ok(api.get("/v1/games"))["games"]] == [waiting]
    eventually(lambda: receiver.of(waiting))
    eventually(lambda: api.metric('sevens_webhook_backlog{app="chat"}') == 0)
    host = api.create(auto_deal=True)
    move_slot(host.id, lambda: ok(host.get()))
    ok(api.get("/readyz"))


def commands_run(nodes):
    names = {name for node in nodes for name in node.client.info("commandstats")}
    return {name.removeprefix("cmdstat_") for name in names}


@pytest.mark.parametrize("kind", ["redis", "valkey", "cluster"])
def test_the_manuals_rules_are_enough_and_each_thing_used_is_checked_at_start(kind):
    with deployment(kind) as (url, nodes, move_slot), Receiver() as receiver:
        settings = {"redis_url": with_login(url), "redis_wait_replicas": 1, "archive_url": "none"}
        set_user(nodes, RULES)
        with (
            Server(apps=receiver.app("chat", "key"), **settings) as server,
            Api(server.url, headers={"X-API-Key": "key"}) as api,
        ):
            for node in nodes:
                node.client.config_resetstat()
                node.client.script_flush()
            use_everything(api, receiver, move_slot)
            assert not any(node.client.execute_command("ACL LOG") for node in nodes)
            assert "Warning" not in server.output()

        # The test's own commands, and the replicas'.
        others = r"acl\|.*|config\|.*|script\|.*|cluster\|(?!slots).*|replconf|migrate|restore.*"
        others += "|multi|exec|pexpireat" + "|select" * (kind == "cluster")
        used = {name for name in commands_run(nodes) if not re.fullmatch(others, name)} - OPTIONAL
        assert {"evalsha", "eval", "rpush", "wait", "zadd"} <= used
        lacks = [f"-{name}" for name in used | {"ping", "persist"}]
        lacks += ["resetchannels", "resetkeys ~sevens:{*", "resetkeys %R~sevens:*"]
        for lack in lacks:
            # A cluster's rules are each node's own, and the seed's are in order.
            set_user(
                nodes if "cluster" in lack else nodes[min(2, len(nodes) - 1) :], f"{RULES} {lack}"
            )
            try:
                check_store(Settings(**settings))
                said = "it starts"
            except StartupError as error:
                said = str(error)
            assert said.endswith(f"ACL SETUSER <name> {RULES}."), lack
            set_user(nodes, RULES)


def test_a_user_with_no_channels_is_one_line_that_names_the_cure(tmp_path):
    with Redis() as redis:
        set_user([redis], "~* +@all")
        assert RULES in refusal_to_start(tmp_path, redis_url=with_login(redis.url))
        set_user([redis], f"{RULES} -info")
        [warning] = check_store(Settings(redis_url=with_login(redis.url))).warnings
        assert "does not say whether it can lose games" in warning
        eventually(lambda: redis.client.dbsize() == 0)
