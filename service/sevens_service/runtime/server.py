"""The main process of `sevens serve`: it opens the port, and keeps the workers running."""

import ipaddress
import multiprocessing
import shutil
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from sevens_service.runtime.listener import allow_connections, listen
from sevens_service.runtime.worker import STOP_SIGNALS, run_worker
from sevens_service.settings import Settings
from sevens_service.storage import check_store

SHUTDOWN_SECONDS = 3
RESPAWN_SECONDS = 1
"""A worker that dies sooner than this is not replaced until then."""


class Listening(NamedTuple):
    """Where a server that has started can be found, and what its operator should know."""

    url: str
    beyond_loopback: bool
    store: str
    warnings: list[str]


def serve(settings: Settings, on_listening: Callable[[Listening], None]) -> None:
    """Serve until Ctrl-C, SIGTERM or SIGHUP. Raises `StartupError` if it cannot begin."""
    connections = allow_connections()
    settings, location, warnings = check_store(settings)
    # A waiter holds a connection, and some are kept for requests that do not wait.
    if settings.max_waiters > (room := connections - min(connections // 4, 500)):
        warnings.append(f"The limit on open files allows {room} waiters a worker. Raise ulimit -n.")
        settings = replace(settings, max_waiters=room)

    with ExitStack() as cleanup:
        listeners = listen(settings.host, settings.port, settings.worker_count)
        for listener in listeners:
            cleanup.enter_context(listener)
        metrics_folder = None
        if len(listeners) > 1:
            metrics_folder = tempfile.mkdtemp(prefix="sevens-metrics-")
            cleanup.callback(shutil.rmtree, metrics_folder, ignore_errors=True)
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

        def start(place: int) -> BaseProcess:
            arguments = settings, listeners, place, connections, metrics_folder
            worker: BaseProcess = context.Process(target=run_worker, args=arguments)  # type: ignore[attr-defined]
            worker.start()
            return worker

        stop = _stop_signal()
        workers = [start(place) for place in range(len(listeners))]
        try:
            on_listening(Listening(*_address_of(listeners[0]), location, warnings))
            _supervise(workers, start, stop)
        finally:
            for listener in listeners:
                listener.close()
            _stop(workers)


def _stop_signal() -> socket.socket:
    """A socket that becomes readable when the server is told to stop."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)
    for number in STOP_SIGNALS:
        # `nohup` ignores SIGHUP, so that the server outlives its terminal.
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    return reader


def _supervise(
    workers: list[BaseProcess], start: Callable[[int], BaseProcess], stop: socket.socket
) -> None:
    """Replace each worker that dies, until it is time to stop."""
    respawned = 0.0
    while stop not in wait([stop, *(worker.sentinel for worker in workers)]):
        if wait([stop], max(respawned + RESPAWN_SECONDS - time.monotonic(), 0.05)):
            return
        respawned = time.monotonic()
        for place, worker in enumerate(workers):
            if not worker.is_alive():
                worker.close()
                workers[place] = start(place)


def _stop(workers: list[BaseProcess]) -> None:
    give_up = time.monotonic() + SHUTDOWN_SECONDS
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(give_up - time.monotonic(), 0))
        worker.kill()
        worker.join()


def _address_of(listener: socket.socket) -> tuple[str, bool]:
    """The URL at which this machine reaches the server, and whether other machines can."""
    host, port, *_ = listener.getsockname()
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return url, not address.is_loopback
