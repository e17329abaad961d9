"""TLS, Unix sockets, Valkey, replicas and backups, each against the real thing."""

import shutil
import subprocess

import pytest
from redis.exceptions import ClusterCrossSlotError

from tests.harness.api import Api, batch_entry, code, first_legal, ok
from tests.harness.cluster import one_node_cluster
from tests.harness.play import play_while_followed
from tests.harness.processes import Redis, Server, Valkey, eventually, free_port, refusal_to_start
from tests.harness.proxy import Proxy
from tests.harness.sentinel import is_in_step


def make_certificates(folder):
    new_key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for command in (
        f"req -x509 {new_key} -subj /CN=authority -keyout ca.key -out ca.crt"
        " -addext keyUsage=critical,keyCertSign",
        f"req -x509 {new_key} -subj /CN=redis -keyout redis.key -out redis.crt -CA ca.crt"
        " -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)


def test_tls_with_a_password_and_a_private_authority(tmp_path):
    make_certificates(tmp_path)
    port = free_port()
    with Redis(
        tls_port=port,
        tls_cert_file=tmp_path / "redis.crt",
        tls_key_file=tmp_path / "redis.key",
        tls_auth_clients="no",
        requirepass="hunter2/@",
    ):
        url = f"rediss://:hunter2%2F%40@127.0.0.1:{port}/1"
        assert "certificate verify failed" in refusal_to_start(tmp_path, redis_url=url)
        trusting = f"{url}?ssl_ca_certs={tmp_path / 'ca.crt'}"
        with Server(redis_url=trusting) as server, Api(server.url) as api:
            play_while_followed(api)
            assert f"Redis, at rediss://127.0.0.1:{port}/1\n" in server.output()
            assert "hunter2" not in server.output()


def test_a_unix_socket(tmp_path):
    with (
        Redis(unixsocket=tmp_path / "redis.sock"),
        Server(redis_url=f"unix://{tmp_path}/redis.sock?db=2") as server,
        Api(server.url) as api,
    ):
        play_while_followed(api)


def test_tls_to_a_cluster(tmp_path):
    make_certificates(tmp_path)
    port = free_port()
    tls = {"tls_cert_file": tmp_path / "redis.crt", "tls_key_file": tmp_path / "redis.key"}
    tls |= {"tls_ca_cert_file": tmp_path / "ca.crt", "tls_auth_clients": "no"}
    # The plain port is for the test alone. The cluster gives out the other.
    with one_node_cluster(tls_port=port, tls_cluster="yes", **tls):
        url = f"rediss+cluster://127.0.0.1:{port}?ssl_ca_certs={tmp_path / 'ca.crt'}"
        with Server(redis_url=url) as server, Api(server.url) as api:
            play_while_followed(api)


@pytest.mark.skipif(not shutil.which(Valkey.program), reason="scripts/test installs Valkey")
@pytest.mark.parametrize("scheme", ["valkey", "valkey+cluster"])
def test_valkey(scheme):
    with (
        one_node_cluster(Valkey) if "cluster" in scheme else Valkey() as valkey,
        Server(redis_url=f"{scheme}://127.0.0.1:{valkey.port}") as server,
        Api(server.url) as api,
    ):
        assert "valkey_version" in valkey.client.info("server")
        play_while_followed(api)
        valkey.client.script_flush()
        host = api.create(auto_deal=True)
        valkey.client.config_set("maxmemory", 1)
        assert code(host.move("7D")) == "storage_full"


def test_a_redis_that_is_sharded_behind_one_address():
    """It refuses a command that spans slots, and does not say that it is a cluster."""
    with (
        one_node_cluster(rename_command=("INFO", "")) as redis,
        Server(redis_url=redis.url) as server,
        Api(server.url) as api,
    ):
        with pytest.raises(ClusterCrossSlotError):
            redis.client.mget("one", "two")
        moves = [batch_entry(api.create(auto_deal=True), "7D", 1) for _ in range(20)]
        results = ok(api.post("/v1/moves", json={"moves": moves}))["results"]
        assert [each["game"]["moves"] for each in results] == [["7D"]] * 20
        play_while_followed(api)


def test_a_move_that_waited_for_a_replica_survives_a_failover():
    with (
        Redis() as primary,
        Redis(replicaof=("127.0.0.1", primary.port)) as replica,
        Proxy(primary.port) as endpoint,
        Server(redis_url=f"redis://127.0.0.1:{endpoint.port}", redis_wait_replicas=1) as server,
        Api(server.url) as api,
    ):
        eventually(lambda: is_in_step(primary))
        host = api.create(auto_deal=True)

        # With the replica away, neither a move nor its repeat is acknowledged.
        replica.freeze()
        assert [code(host.move("7D", key="k")) for _ in range(2)] == ["storage_unavailable"] * 2
        replica.thaw()
        view = ok(host.move("7D", key="k"))
        for _ in range(20):
            view = ok(host.move(first_legal(view)))

        primary.kill()
        replica.client.replicaof("NO", "ONE")
        endpoint.upstream_port = replica.port
        assert host.view() == view
        with Redis(replicaof=("127.0.0.1", replica.port)):
            eventually(lambda: host.move("7D", key="k").is_success)
            assert host.play_hand()["status"] == "finished"


def test_a_redis_backup_restores(tmp_path):
    with Redis() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        host = api.create(auto_deal=True)
        view = ok(host.move("7D", key="k"))
        backup = ["redis-cli", "-u", redis.url, "--rdb", tmp_path / "dump.rdb"]
        subprocess.run(backup, check=True, capture_output=True)

        shutil.copy(tmp_path / "dump.rdb", redis.folder)
        redis.restore_snapshot()
        eventually(lambda: not redis.client.info("persistence")["aof_rewrite_in_progress"])
        (redis.folder / "dump.rdb").unlink()
        redis.restart()
        assert ok(host.move("7D", key="k")) == view


def test_an_sqlite_backup_restores(tmp_path):
    with Server() as server, Api(server.url) as api:
        host = api.create(auto_deal=True)
        view = ok(host.move("7D"))
        backup = f".backup {tmp_path / 'games.sqlite3'}"
        subprocess.run(["sqlite3", server.folder / "data/games.sqlite3", backup], check=True)
    with Server(data_dir=tmp_path) as server, Api(server.url) as api:
        assert host.through(api).view() == view
