"""A real Redis Cluster on loopback: three primaries, each with a replica."""

import time
from contextlib import ExitStack, contextmanager

from redis.crc import key_slot

from tests.harness.processes import Redis, eventually, free_port


class Cluster(ExitStack):
    """Options are those of each node."""

    def __init__(self, *, replicas=True, **options):
        super().__init__()
        self._replicas, self._options = 3 * replicas, options

    def __enter__(self):
        super().__enter__()
        with ExitStack() as starting:
            self.nodes = [starting.enter_context(self._node()) for _ in range(3 + self._replicas)]
            self._join()
            self.push(starting.pop_all())
        self.url = f"redis+cluster://127.0.0.1:{self.nodes[0].port}"
        return self

    def _node(self):
        return Redis(
            cluster_enabled="yes",
            cluster_port=free_port(),
            cluster_node_timeout=2000,
            cluster_allow_replica_migration="no",
            cluster_replica_validity_factor=0,
            **self._options,
        )

    def _join(self):
        primaries, replicas = self.nodes[:3], self.nodes[3:]
        for place, (node, first, last) in enumerate(
            zip(primaries, (0, 5461, 10923), (5460, 10922, 16383), strict=True)
        ):
            ask(node, "ADDSLOTSRANGE", first, last)
            ask(node, "SET-CONFIG-EPOCH", place + 1)
        for place, node in enumerate(self.nodes):
            for other in self.nodes[:place]:
                ask(node, "MEET", "127.0.0.1", other.port, other.options["cluster_port"])
        for primary, replica in zip(primaries, replicas, strict=False):
            eventually(lambda: name_of(primary) in ask(replica, "NODES"))  # noqa: B023
            ask(replica, "REPLICATE", name_of(primary))
        self.settle()

    def settle(self):
        """Wait until every node knows the others, and each replica is in step."""

        def is_settled(node):
            replication = node.client.info("replication")
            return (
                b"cluster_state:ok" in ask(node, "INFO")
                and ask(node, "NODES").count(b"slave ") == self._replicas
                and b"fail" not in ask(node, "NODES")
                and replication.get("master_link_status", "up") == "up"
            )

        def agree_on_slots():
            maps = [sorted((*s[:2], s[2][1]) for s in ask(node, "SLOTS")) for node in self.nodes]
            return all(each == maps[0] for each in maps)

        eventually(lambda: all(map(is_settled, self.nodes)) and agree_on_slots(), seconds=60)

    def running(self):
        return [node for node in self.nodes if node.process.poll() is None]

    def primaries(self):
        return [n for n in self.running() if n.client.info("replication")["role"] == "master"]

    def replicas(self):
        primaries = self.primaries()
        return [node for node in self.running() if node not in primaries]

    def kill_and_fail_over(self, primary):
        """Kill a primary, and start it again as a replica once its own has taken over."""
        primary.kill()
        eventually(lambda: len(self.primaries()) == 3, seconds=60)
        primary.start()

    def hand_over_to(self, replica):
        """A planned failover, after which the old primary's connections are still open."""

        def has_taken_over():
            ask(replica, "FAILOVER")  # A try that takes over 5 s is abandoned.
            time.sleep(0.5)
            return replica in self.primaries()

        eventually(lambda: replica in self.primaries() or has_taken_over(), seconds=60)

    def primary_of(self, game_id):
        slot = key_slot(game_id.encode())
        for first, last, (_, port, *_), *_ in ask(self.primaries()[0], "SLOTS"):
            if first <= slot <= last:
                return next(node for node in self.nodes if node.port == port)
        raise AssertionError("no primary has the slot")

    def begin_migration(self, tag):
        """Mark the slot of a game's id, or of another hash tag, as migrating."""
        slot, source = key_slot(tag.encode()), self.primary_of(tag)
        target = next(node for node in self.primaries() if node is not source)
        ask(target, "SETSLOT", slot, "IMPORTING", name_of(source))
        ask(source, "SETSLOT", slot, "MIGRATING", name_of(target))
        return slot, source, target

    def move_slot(self, game_id, between_steps=lambda: None):
        """Move a game's slot to another primary, as resharding does."""
        slot, source, target = self.begin_migration(game_id)
        between_steps()
        while keys := ask(source, "GETKEYSINSLOT", slot, 100):
            source.client.migrate("127.0.0.1", target.port, keys, 0, 5000)
        between_steps()
        for node in dict.fromkeys((target, source, *self.primaries())):
            ask(node, "SETSLOT", slot, "NODE", name_of(target))


@contextmanager
def one_node_cluster(program=Redis, **options):
    """A cluster whose one node has every slot."""
    with program(cluster_enabled="yes", cluster_port=free_port(), **options) as node:
        ask(node, "ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: b"cluster_state:ok" in ask(node, "INFO"))
        yield node


def ask(node, *words):
    return node.client.execute_command("CLUSTER", *words)


def name_of(node):
    return ask(node, "MYID")
