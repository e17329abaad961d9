"""Runs the application on granian, a production server."""

import errno
import ipaddress
import shutil
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.mp import MPServer

from sevens_service import limits
from sevens_service.runtime.worker import start_worker
from sevens_service.settings import Settings, StartupError
from sevens_service.storage import open_store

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

    server = granian_at(host, port, settings.worker_count, settings.timeouts.header)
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
            target_loader=partial(start_worker, settings, metrics_folder), wrap_loader=False
        )


def granian_at(host: str, port: int, workers: int, header_seconds: float = 30) -> MPServer:
    """The server, with no application yet."""
    return MPServer(
        "sevens",
        host,
        port,
        interface=Interfaces.WSGI,
        workers=workers,
        # A thread for each connection, made on demand, so that one that waits or dawdles
        # keeps no other from a thread.
        backpressure=limits.CONNECTIONS,
        blocking_threads=limits.CONNECTIONS,
        backlog=4096,
        runtime_mode=RuntimeModes.st,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(
            header_read_timeout=int(1000 * header_seconds), max_buffer_size=limits.HEADER_BYTES
        ),
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=SHUTDOWN_SECONDS,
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
