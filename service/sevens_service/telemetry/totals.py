"""Adds up the workers' metrics in the main process, so that any worker can report the sum.

Each worker has two pipes to the main process. It is asked for its own metrics on one, and asks for
the sum on the other. Nothing is kept in a file.
"""

import asyncio
import copy
import multiprocessing
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Metric
from prometheus_client.samples import Sample

ANSWER_SECONDS = 1
"""A worker that takes longer is counted as it last answered."""


class WorkerPipes(NamedTuple):
    """One end of each of a worker's two pipes."""

    own: Connection
    total: Connection

    def close(self) -> None:
        self.own.close()
        self.total.close()


def new_pipes() -> tuple[WorkerPipes, WorkerPipes]:
    """The main process's ends, and the worker's."""
    own, total = multiprocessing.Pipe(), multiprocessing.Pipe()
    return WorkerPipes(own[0], total[0]), WorkerPipes(own[1], total[1])


class TotalsClient:
    """A worker's side. Threads use the pipes, so a busy event loop holds up no other's answer."""

    def __init__(self, pipes: WorkerPipes, registry: CollectorRegistry) -> None:
        self._pipes = pipes
        self._registry = registry
        self._asking = ThreadPoolExecutor(1, "totals")
        threading.Thread(target=self._answer, name="metrics", daemon=True).start()

    async def total(self) -> list[Metric]:
        """The sum over all the workers, as of now."""
        return await asyncio.get_running_loop().run_in_executor(self._asking, self._ask)

    def _ask(self) -> list[Metric]:
        self._pipes.total.send(None)
        return list(self._pipes.total.recv())

    def _answer(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._pipes.own.recv()
                self._pipes.own.send(list(self._registry.collect()))


class Totals:
    """The main process's side."""

    def __init__(self) -> None:
        self._latest: dict[WorkerPipes, list[Metric]] = {}
        self._asked: set[WorkerPipes] = set()
        self._of_dead_workers: list[Metric] = []

    def add(self, worker: WorkerPipes) -> None:
        self._latest[worker] = []

    def remove(self, worker: WorkerPipes) -> None:
        """Keep what a dead worker last counted, so that no counter goes down."""
        counts = [metric for metric in self._latest.pop(worker) if metric.type != "gauge"]
        self._of_dead_workers = _add_up([self._of_dead_workers, counts])
        self._asked.discard(worker)
        worker.close()

    def close(self) -> None:
        for worker in self._latest:
            worker.close()

    def answer(self, asking: WorkerPipes) -> None:
        """Send the sum to a worker that has asked for it."""
        with suppress(EOFError, OSError):
            asking.total.recv()
            self._gather()
            asking.total.send(_add_up([*self._latest.values(), self._of_dead_workers]))

    def _gather(self) -> None:
        give_up = time.monotonic() + ANSWER_SECONDS
        for worker in self._latest:
            with suppress(EOFError, OSError):
                self._receive(worker, 0)  # A late answer to an earlier question.
                if worker not in self._asked:
                    worker.own.send(None)
                    self._asked.add(worker)
        for worker in self._latest:
            with suppress(EOFError, OSError):
                self._receive(worker, max(give_up - time.monotonic(), 0))

    def _receive(self, worker: WorkerPipes, seconds: float) -> None:
        if worker.own.poll(seconds):
            self._latest[worker] = worker.own.recv()
            self._asked.discard(worker)


def _add_up(workers: Iterable[list[Metric]]) -> list[Metric]:
    totals: dict[str, Metric] = {}
    samples: dict[str, dict[object, Sample]] = {}
    for metric in (metric for metrics in workers for metric in metrics):
        totals.setdefault(metric.name, copy.copy(metric))
        sums = samples.setdefault(metric.name, {})
        for sample in metric.samples:
            key = sample.name, *sample.labels.values()
            so_far = sums[key].value if key in sums else 0
            if not sample.name.endswith("_created"):
                sums[key] = sample._replace(value=so_far + sample.value)
    for name, metric in totals.items():
        metric.samples = [*samples[name].values()]
    return [*totals.values()]
