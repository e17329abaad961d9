"""Runs the application on granian, a production server."""

import errno
import ipaddress
import logging
import multiprocessing
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.util import Finalize
from pathlib import Path
from typing import NamedTuple
from wsgiref.types import WSGIApplication

from granian import Granian
from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.http import HTTP1Settings
from granian.log import LogLevels

from sevens_service import limits
from sevens_service.crowding import CrowdControl
from sevens_service.settings import Settings, StartupError
from sevens_service.store import open_store

SHUTDOWN_SECONDS = 3


class Listening(NamedTuple):
    """Where a server that has started can be found."""

    url: str
    beyond_loopback: bool
    store: str


def serve(settings: Settings, on_listening: Callable[[Listening], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. Raises `StartupError` if it cannot begin."""
    host, port = _free_address(settings.host, settings.port)
    store = open_store(settings)
    try:
        store.check()
    finally:
        store.close()
    _allow_open_files()

    server = Granian(
        "sevens",
        host,
        port,
        interface=Interfaces.WSGI,
        workers=settings.worker_count,
        # A thread for each connection, made on demand, so that one that waits or dawdles
        # keeps no other from a thread.
        backpressure=limits.CONNECTIONS,
        blocking_threads=limits.CONNECTIONS,
        backlog=4096,
        runtime_mode=RuntimeModes.st,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(
            header_read_timeout=1000 * limits.HEADER_SECONDS, max_buffer_size=limits.HEADER_BYTES
        ),
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=SHUTDOWN_SECONDS,
    )
    address = ipaddress.ip_address(host)
    reachable = ("::1" if address.version == 6 else "127.0.0.1") if address.is_unspecified else host
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    announce = partial(on_listening, Listening(url, not address.is_loopback, store.location))
    threading.Thread(target=_once_up, args=(reachable, port, announce), daemon=True).start()

    with ExitStack() as cleanup:
        metrics_folder = None
        if settings.worker_count > 1:
            metrics_folder = tempfile.mkdtemp(prefix="sevens-metrics-")
            cleanup.callback(shutil.rmtree, metrics_folder, ignore_errors=True)
        server.serve(
            target_loader=partial(_start_worker, settings, metrics_folder), wrap_loader=False
        )


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Try the address first: granian would share a port that is in use, and say nothing."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is already in use. Choose another with --port."
            ) from None
        reason = getattr(error, "strerror", None) or "it is not a host's name"
        raise StartupError(f"Cannot listen on {host!r}, port {port}: {reason}.") from None


def _allow_open_files() -> None:
    """Many systems start a process with room for 1,024 connections or fewer."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.CONNECTIONS
        if most != resource.RLIM_INFINITY:
            wanted = min(wanted, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))


def _once_up(host: str, port: int, announce: Callable[[], None]) -> None:
    while True:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if probe.connect_ex((host, port)) == 0:
                return announce()
        time.sleep(0.02)


def _start_worker(settings: Settings, metrics_folder: str | None) -> WSGIApplication:
    """Runs in each worker's process, and gives granian the application."""
    # prometheus-client reads this as it is imported, so the application is imported after.
    if metrics_folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_folder
        _forget_dead_workers(metrics_folder)
    from sevens_service.app import create_app
    from sevens_service.wiring import Service

    service = Service.open(settings, metrics_folder)
    logging.basicConfig(handlers=[service.log], force=True)
    Finalize(None, service.log.close, exitpriority=0)

    # granian replaces any signal handler, but every signal also writes to this socket.
    signals, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.detach())
    watch = partial(_watch_for_the_end, signals, service.waiting_room.close, metrics_folder)
    threading.Thread(target=watch, name="shutdown", daemon=True).start()
    return CrowdControl(create_app(service))


def _watch_for_the_end(
    signals: socket.socket, release_waiters: Callable[[], None], metrics_folder: str | None
) -> None:
    parent = multiprocessing.parent_process()
    while signals in wait([signals, parent.sentinel] if parent else [signals]):
        if signals.recv(1)[0] in (signal.SIGINT, signal.SIGTERM):
            release_waiters()
    # The main process was killed. A worker left behind would keep the port.
    if metrics_folder:
        shutil.rmtree(metrics_folder, ignore_errors=True)
    os._exit(1)


def _forget_dead_workers(metrics_folder: str) -> None:
    """A worker that was killed no longer holds the waiters that it last counted."""
    for gauge in Path(metrics_folder).glob("gauge_livesum_*.db"):
        try:
            os.kill(int(gauge.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            gauge.unlink(missing_ok=True)
