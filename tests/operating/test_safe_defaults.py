"""With no setting changed, the service refuses a store that loses games, and keeps its secrets."""

import re
import shlex
import shutil
import stat
import subprocess
import time

import pytest

from sevens_service.settings import Settings, StartupError
from sevens_service.storage import check_store
from tests.harness.api import Api, code, ok
from tests.harness.cluster import one_node_cluster
from tests.harness.connections import connect, status_on
from tests.harness.processes import ROOT, SEVENS, Redis, Server, eventually, refusal_to_start
from tests.harness.sentinel import is_in_step

STOCK = {"appendonly": "no"}
EVICTING = {"maxmemory": "50mb", "maxmemory_policy": "volatile-lru"}


class Redis6(Redis):
    program = "redis-server-6"


def warnings_for(url, **settings):
    return check_store(Settings(redis_url=url, **settings)).warnings


def refusal_of(url):
    with pytest.raises(StartupError) as refusal:
        warnings_for(url)
    return str(refusal.value)


@pytest.mark.parametrize("options", [STOCK, EVICTING, STOCK | EVICTING], ids=str)
@pytest.mark.parametrize("scheme", ["redis", "redis+cluster"])
def test_a_redis_that_can_lose_games_is_refused_with_a_cure_that_works(scheme, options):
    with (one_node_cluster if "cluster" in scheme else Redis)(**options) as redis:
        url = f"{scheme}://127.0.0.1:{redis.port}"
        cures = re.findall("`redis-cli (.*?)`", refusal_of(url))
        assert warnings_for(url, allow_data_loss=True) == []
        for cure in cures:
            refusal_of(url)
            redis.client.execute_command(cure)
        assert (warnings_for(url), bool(cures)) == ([], True)


def test_the_flag_that_allows_data_loss_is_named_in_one_line(tmp_path):
    class Allowed(Server):
        def command(self):
            return [*SEVENS, "serve", "--allow-data-loss"]

    with Redis(**STOCK) as redis:
        assert "--allow-data-loss" in refusal_to_start(tmp_path, redis_url=redis.url)
        with Allowed(redis_url=redis.url) as server, Api(server.url) as api:
            api.create()


@pytest.mark.parametrize(("text", "value"), [("true", True), ("False", False), ("", False)])
def test_the_variable_that_allows_data_loss(monkeypatch, text, value):
    monkeypatch.setenv("SEVENS_ALLOW_DATA_LOSS", text)
    assert Settings.load({}).allow_data_loss is value


def test_an_eviction_policy_with_no_memory_limit_is_harmless():
    with Redis(maxmemory_policy="allkeys-lru") as redis:
        assert warnings_for(redis.url) == []


def test_a_replica_counts_in_place_of_a_file_and_still_does_during_a_failover():
    with Redis(**STOCK) as old, Redis(replicaof=("127.0.0.1", old.port), **STOCK) as new:
        eventually(lambda: is_in_step(old))
        assert warnings_for(old.url) == []
        new.client.replicaof("NO", "ONE")
        eventually(lambda: old.client.info("replication")["connected_slaves"] == 0)
        assert warnings_for(old.url) == warnings_for(new.url) == []


def test_the_readmes_redis_keeps_games_through_kill_9():
    class Readme(Redis):
        def command(self):
            words = re.search(r"^(redis-server .*?) *&", (ROOT / "README.md").read_text(), re.M)[1]
            return [*shlex.split(words), "--port", str(self.port)]

    with Readme() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        hosts = [api.create(auto_deal=True) for _ in range(20)]
        views = [ok(host.move("7D")) for host in hosts]
        redis.restart()
        assert [host.view() for host in hosts] == views


@pytest.mark.skipif(not shutil.which(Redis6.program), reason="scripts/test installs Redis 6")
@pytest.mark.parametrize("options", [{}, {"rename_command": ("INFO", "")}], ids=["open", "hidden"])
def test_redis_6_is_refused(options):
    with Redis6(**options) as redis:
        assert re.search(r"it is Redis 6\..*Redis 7 or later", refusal_of(redis.url))


def test_keys_and_the_redis_url_may_be_in_files(tmp_path, redis_server):
    (keys := tmp_path / "keys").write_text("first\r\nsecond, third\r\n", encoding="utf-8-sig")
    (url := tmp_path / "url").write_text(f"{redis_server.url}\n")
    with Server(api_keys_file=keys, redis_url_file=url) as server, Api(server.url) as api:
        assert code(api.post("/v1/games")) == "invalid_api_key"
        for key in ("first", "second", "third"):
            game = ok(api.post("/v1/games", headers={"X-API-Key": key}))["game"]
            assert redis_server.client.exists(f"sevens:{{{game['id']}}}")


@pytest.mark.parametrize("variable", ["SEVENS_API_KEYS", "SEVENS_REDIS_URL", "SEVENS_APPS"])
@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (None, "can be read: No such file"),
        (b" \n", "not empty"),
        ("hunter2".encode("utf-16"), "saved as UTF-8"),
        (b"x" * 2**21, "at most 1 MiB"),
    ],
    ids=["missing", "empty", "UTF-16", "huge"],
)
def test_a_file_that_gives_no_value_stops_the_start(monkeypatch, tmp_path, variable, saved, said):
    if saved is not None:
        (tmp_path / "secret").write_bytes(saved)
    monkeypatch.setenv(f"{variable}_FILE", str(tmp_path / "secret"))
    with pytest.raises(StartupError, match=f"^{variable}_FILE must be .*{said}"):
        Settings.load({})
    monkeypatch.setenv(variable, "value")
    with pytest.raises(StartupError, match="not both"):
        Settings.load({})


def test_an_idle_connection_is_kept_as_long_as_its_setting_says():
    assert Settings().timeouts.idle == 75
    request = "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
    with Server(idle_seconds=1) as server, connect(server, request) as connection:
        assert status_on(connection) == 200
        answered = time.monotonic()
        while connection.recv(1000):
            pass
        assert 0.5 < time.monotonic() - answered < 30


def is_private(path):
    return stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_copy_of_the_sqlite_file_restores_as_private(tmp_path):
    with Server() as server, Api(server.url) as api:
        host, data = api.create(auto_deal=True), server.folder / "data"
        view = ok(host.move("7D"))
        subprocess.run(["sqlite3", "games.sqlite3", ".backup copy.sqlite3"], cwd=data, check=True)
        shutil.copyfile(data / "copy.sqlite3", tmp_path / "games.sqlite3")
    (tmp_path / "games.sqlite3").chmod(0o644)
    with Server(data_dir=tmp_path) as server, Api(server.url) as api:
        assert host.through(api).view() == view
        assert all(map(is_private, tmp_path.iterdir()))


def test_a_redis_snapshot_restores(tmp_path):
    with Redis() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        host = api.create(auto_deal=True)
        view = ok(host.move("7D", key="k"))
        subprocess.run(["redis-cli", "-u", redis.url, "--rdb", tmp_path / "dump.rdb"], check=True)

        shutil.copy(tmp_path / "dump.rdb", redis.folder)
        redis.restore_snapshot()
        eventually(lambda: not redis.client.info("persistence")["aof_rewrite_in_progress"])
        (redis.folder / "dump.rdb").unlink()
        redis.restart()
        assert ok(host.move("7D", key="k")) == view
