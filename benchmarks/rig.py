"""What is measured, pinned to core 0 with its Redis, while whatever drives it runs on core 1."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import Any, NamedTuple

from benchmarks.driver import Play, drive
from tests.harness.processes import Redis, Server

TABLES = 16
"""Games in play at once, on both sides."""


class Rig(NamedTuple):
    """A server and its Redis."""

    server: Any
    redis: Any

    def cpu_seconds(self) -> float:
        return float(self.server.cpu_seconds() + self.redis.cpu_seconds())

    def redis_commands(self) -> int:
        """How many Redis has run, those inside scripts included."""
        return int(self.redis.client.info("stats")["total_commands_processed"])

    def drive(self, play: Play, connections: int, seconds: float) -> int:
        return drive(self.server.port, play, connections, seconds)

    def moves_per_cpu_second(self, play: Play, connections: int, seconds: float) -> float:
        before = self.cpu_seconds()
        return self.drive(play, connections, seconds) / (self.cpu_seconds() - before)


@contextmanager
def rig(**settings: Any) -> Iterator[Rig]:
    """The service with its default settings, logs and metrics included."""
    with ExitStack() as programs:
        os.sched_setaffinity(0, {0})
        redis = programs.enter_context(Redis())
        server = programs.enter_context(Server(**{"redis_url": redis.url} | settings))
        os.sched_setaffinity(0, {1})
        yield Rig(server, redis)


def row(measure: str, figure: str, remark: str = "") -> None:
    print(f"{measure:<62}{figure:>10}  {remark}", flush=True)


def ratio(values: list[float]) -> str:
    """The median of some ratios, and their range."""
    return f"{median(values):.2f}x ({min(values):.2f} to {max(values):.2f})"
