"""The main process of `sevens serve`: it opens the port, and keeps the workers running."""

import ipaddress
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from sevens_service import limits
from sevens_service.history.opening import check_archive
from sevens_service.runtime.listener import allow_connections, listen
from sevens_service.runtime.worker import STOP_SIGNALS, run_worker
from sevens_service.settings import Settings
from sevens_service.storage import check_store
from sevens_service.telemetry.logs import write_now
from sevens_service.telemetry.totals import Totals, WorkerPipes, new_pipes

SHUTDOWN_SECONDS = 3
RESPAWN_SECONDS = 1
"""The least time between two replacements of a worker."""


class Listening(NamedTuple):
    """Where a server that has started can be found, and what its operator should know."""

    url: str
    beyond_loopback: bool
    store: str
    warnings: list[str]


def serve(settings: Settings, on_listening: Callable[[Listening], None]) -> None:
    """Serve until Ctrl-C, SIGTERM or SIGHUP. Raises `StartupError` if it cannot begin."""
    connections = allow_connections(limits.CONNECTIONS)
    settings, location, warnings = check_store(settings)
    warnings += check_archive(settings)
    # A waiter holds a connection, and some are kept for requests that do not wait.
    if settings.max_waiters > (room := connections - min(connections // 4, 500)):
        warnings.append(f"The limit on open files allows {room} waiters a worker. Raise ulimit -n.")
        settings = replace(settings, max_waiters=room)

    listeners = listen(settings.host, settings.port, settings.worker_count)
    supervisor = Supervisor(settings, listeners, connections)
    try:
        on_listening(Listening(*_address_of(listeners[0]), location, warnings))
        supervisor.run()
    finally:
        for listener in listeners:
            listener.close()
        supervisor.stop_workers()


class _Worker(NamedTuple):
    process: BaseProcess
    pipes: WorkerPipes


class Supervisor:
    """Starts a worker for each listener, replaces any that dies, and adds up their metrics."""

    def __init__(
        self, settings: Settings, listeners: list[socket.socket], connections: int
    ) -> None:
        self._settings = settings
        self._listeners = listeners
        self._connections = connections
        self._stop = _stop_signal()
        self._totals = Totals()
        if sys.platform == "linux":  # A worker would otherwise hold the others' pipes open.
            os.register_at_fork(after_in_child=self._totals.close)
        self._next_respawn = 0.0
        self._workers = [self._start(place) for place in range(len(listeners))]

    def run(self) -> None:
        """Return when the server is told to stop."""
        while True:
            sentinels = [worker.process.sentinel for worker in self._workers]
            ready = wait([self._stop, *sentinels, *(each.pipes.total for each in self._workers)])
            if self._stop in ready:
                return
            for worker in self._workers:
                if worker.pipes.total in ready:
                    self._totals.answer(worker.pipes)
            if any(sentinel in ready for sentinel in sentinels):
                # A signal to the whole group may have reached the workers first.
                if wait([self._stop], max(self._next_respawn - time.monotonic(), 0.05)):
                    return
                self._replace_dead_workers()

    def stop_workers(self) -> None:
        give_up = time.monotonic() + SHUTDOWN_SECONDS
        for process, _ in self._workers:
            process.terminate()
        for process, _ in self._workers:
            process.join(max(give_up - time.monotonic(), 0))
            process.kill()
            process.join()

    def _start(self, place: int) -> _Worker:
        ours, theirs = new_pipes()
        self._totals.add(ours)
        arguments = self._settings, self._listeners, place, self._connections, theirs
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        process: BaseProcess = context.Process(target=run_worker, args=arguments)  # type: ignore[attr-defined]
        process.start()
        theirs.close()
        return _Worker(process, ours)

    def _replace_dead_workers(self) -> None:
        self._next_respawn = time.monotonic() + RESPAWN_SECONDS
        for place, (process, pipes) in enumerate(self._workers):
            if (code := process.exitcode) is not None:
                cause = {"signal": -code} if code < 0 else {"exit_code": code}
                message = "A worker died, and is being replaced."
                write_now("error", {"message": message, "pid": process.pid, **cause})
                process.close()
                self._totals.remove(pipes)
                self._workers[place] = self._start(place)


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


def _address_of(listener: socket.socket) -> tuple[str, bool]:
    """The URL at which this machine reaches the server, and whether other machines can."""
    host, port, *_ = listener.getsockname()
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return url, not address.is_loopback
