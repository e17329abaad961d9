"""A real Redis Sentinel on loopback, and the primary and the replica that it watches."""

from contextlib import ExitStack

from tests.harness.processes import Redis, eventually, free_port

PASSWORD, SENTINEL_PASSWORD = "hunter2-redis", "hunter2-sentinel"


class Sentinel(Redis):
    def __init__(self, primary):
        super().__init__(requirepass=SENTINEL_PASSWORD)
        (self.folder / "sentinel.conf").write_text(f"""
            bind 127.0.0.1
            port {self.port}
            requirepass {SENTINEL_PASSWORD}
            sentinel monitor games 127.0.0.1 {primary.port} 1
            sentinel auth-pass games {PASSWORD}
            sentinel down-after-milliseconds games 2000
            sentinel failover-timeout games 5000
        """)

    def command(self):
        return [self.program, "sentinel.conf", "--sentinel"]


class WatchedPair(ExitStack):
    """Its URL names a sentinel that is down, and then the one that is up."""

    def __enter__(self):
        super().__enter__()
        with ExitStack() as starting:
            login = {"requirepass": PASSWORD, "masterauth": PASSWORD}
            self.primary = starting.enter_context(Redis(**login))
            following = ("127.0.0.1", self.primary.port)
            self.replica = starting.enter_context(Redis(replicaof=following, **login))
            eventually(lambda: is_in_step(self.primary))
            self.sentinel = starting.enter_context(Sentinel(self.primary))
            eventually(self._knows_the_replica)
            self.push(starting.pop_all())
        self.url = (
            f"redis+sentinel://:{PASSWORD}@127.0.0.1:{free_port()},127.0.0.1:{self.sentinel.port}"
            f"/games/1?sentinel_password={SENTINEL_PASSWORD}"
        )
        return self

    def _knows_the_replica(self):
        replicas = self.sentinel.client.sentinel_slaves("games")
        return any(each["master-link-status"] == "ok" for each in replicas)


def is_in_step(primary):
    """Whether a replica has all of a primary's writes."""
    return primary.client.set("ready", 1) and primary.client.wait(1, 100)
