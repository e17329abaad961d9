"""TLS, Unix sockets, Valkey and replicas, each against the real thing."""

import re
import shutil
import subprocess
import sys

import pytest
from redis.exceptions import ClusterCrossSlotError

from sevens_service.settings import Settings, StartupError
from sevens_service.storage import check_store
from tests.harness.api import Api, batch_entry, code, first_legal, ok
from tests.harness.cluster import one_node_cluster
from tests.harness.play import play_while_followed
from tests.harness.processes import Redis, Server, Valkey, eventually, free_port, refusal_to_start
from tests.harness.proxy import Proxy
from tests.harness.sentinel import is_in_step


def make_certificates(folder, authority=" -addext keyUsage=critical,keyCertSign"):
    new_key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for command in (
        f"req -x509 {new_key} -subj /CN=authority -keyout ca.key -out ca.crt{authority}",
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
        line = refusal_to_start(tmp_path, redis_url=url)
        assert re.search("certificate verify failed.*ssl_ca_certs=", line)
        trusting = f"{url}?ssl_ca_certs={tmp_path / 'ca.crt'}"
        with Server(redis_url=trusting) as server, Api(server.url) as api:
            play_while_followed(api)
            assert f"Redis, at rediss://127.0.0.1:{port}/1\n" in server.output()
            assert "hunter2" not in server.output()


@pytest.mark.parametrize("scheme", ["rediss", "rediss+cluster"])
def test_an_authority_that_strict_checks_refuse_is_named_with_a_cure_that_works(tmp_path, scheme):
    make_certificates(tmp_path, authority="")
    tls = {"tls_cert_file": tmp_path / "redis.crt", "tls_key_file": tmp_path / "redis.key"}
    tls |= {"tls_ca_cert_file": tmp_path / "ca.crt", "tls_auth_clients": "no"}
    start = one_node_cluster if "cluster" in scheme else Redis
    with start(tls_port=(port := free_port()), tls_cluster="yes", **tls):
        url = f"{scheme}://127.0.0.1:{port}?ssl_ca_certs={tmp_path / 'ca.crt'}"
        if sys.version_info < (3, 13):
            url += "&ssl_include_verify_flags=VERIFY_X509_STRICT"
        with pytest.raises(StartupError, match=r"key usage.*strictly") as refusal:
            check_store(Settings(redis_url=url))
        cure = re.search(r"add (\S+) to the URL", str(refusal.value))[1]
        assert check_store(Settings(redis_url=f"{url}&{cure}")).warnings == []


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
