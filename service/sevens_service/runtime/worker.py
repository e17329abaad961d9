"""The life of one of the server's worker processes."""

import logging
import multiprocessing
import os
import shutil
import signal
import socket
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.util import Finalize
from pathlib import Path
from wsgiref.types import WSGIApplication

from sevens_service.runtime.tuning import Tuned
from sevens_service.settings import Settings


def start_worker(settings: Settings, metrics_folder: str | None) -> WSGIApplication:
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
    watch = partial(_watch_for_the_end, signals, service.waiters.close, metrics_folder)
    threading.Thread(target=watch, name="shutdown", daemon=True).start()
    return Tuned(create_app(service))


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
