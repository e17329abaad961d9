"""TLS, Unix sockets, replicas, backups and nginx, each against the real thing."""

import re
import shutil
import subprocess

from tests.harness.api import Api, code, events_in, first_legal, ok, parked
from tests.harness.processes import ROOT, Program, Redis, Server, eventually, free_port
from tests.harness.proxy import Proxy
from tests.operating.test_serve import refusal_to_start


def plays_and_wakes(api):
    host = api.create()
    waiting = parked(api, lambda: host.spectator().view(wait=30))
    assert host.play_hand()["winner"] == waiting.result(10)["winner"] is not None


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
            plays_and_wakes(api)
            assert f"Redis, at rediss://127.0.0.1:{port}/1\n" in server.output()
            assert "hunter2" not in server.output()


def test_a_unix_socket(tmp_path):
    with (
        Redis(unixsocket=tmp_path / "redis.sock"),
        Server(redis_url=f"unix://{tmp_path}/redis.sock?db=2") as server,
        Api(server.url) as api,
    ):
        plays_and_wakes(api)


def test_a_move_that_waited_for_a_replica_survives_a_failover():
    with (
        Redis() as primary,
        Redis(replicaof=("127.0.0.1", primary.port)) as replica,
        Proxy(primary.port) as endpoint,
        Server(redis_url=f"redis://127.0.0.1:{endpoint.port}", redis_wait_replicas=1) as server,
        Api(server.url) as api,
    ):
        eventually(lambda: primary.client.set("ready", 1) and primary.client.wait(1, 100))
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

        # As docs/running.md says: load it with the append-only file off, then turn that on.
        redis.kill()
        shutil.copy(tmp_path / "dump.rdb", redis.folder)
        redis.start().client.config_set("appendonly", "yes")
        eventually(lambda: not redis.client.info("persistence")["aof_rewrite_in_progress"])
        redis.options["appendonly"] = "yes"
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


class Nginx(Program):
    """With the `location` block that the manual gives."""

    def __init__(self, server):
        super().__init__()
        manual = (ROOT / "docs/running.md").read_text(encoding="utf-8")
        location = re.search(r"```nginx\n(.*?)```", manual, re.S)[1]
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in temporary)
            + f"server {{ listen 127.0.0.1:{self.port};"
            + location.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
            + "}}"
        )

    def command(self):
        return ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


def test_streams_and_waits_pass_through_nginx(server):
    with Nginx(server) as nginx, Api(f"http://127.0.0.1:{nginx.port}") as api:
        plays_and_wakes(api)
        host = api.create()
        with host.stream() as stream:
            events = events_in(stream)
            ok(host.deal())
            assert next(events)["type"] == "dealt"
            ok(host.move("7D"))
            assert next(events)["card"] == "7D"
