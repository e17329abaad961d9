"""One of the server's worker processes: an event loop that serves until it is told to stop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import socket
from contextlib import suppress

from aiohttp import web

from sevens_service.api.socket_session import RESTART
from sevens_service.app import create_app
from sevens_service.runtime.connection import HttpConnection
from sevens_service.runtime.http import WsgiAdapter
from sevens_service.runtime.listener import Acceptor
from sevens_service.runtime.tuning import new_event_loop, tune_interpreter
from sevens_service.settings import Settings
from sevens_service.telemetry.totals import WorkerPipes
from sevens_service.wiring import Service

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
GRACE_SECONDS = 2
"""How long the requests in progress get to finish, at a shutdown."""


def run_worker(
    settings: Settings,
    listeners: list[socket.socket],
    place: int,
    connections: int,
    pipes: WorkerPipes,
) -> None:
    """Serve on one of the listeners, with room for so many connections."""
    signal.set_wakeup_fd(-1)
    for number in STOP_SIGNALS:  # The main process gets these too, and then sends SIGTERM.
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    for other in set(listeners) - {listeners[place]}:
        other.close()
    service = Service(settings)
    service.metrics.share(pipes)
    logging.basicConfig(handlers=[service.log], force=True)
    adapter = WsgiAdapter(create_app(service), settings.timeouts, service.scheduler)
    tune_interpreter()

    new_event_loop().run_until_complete(_serve(service, adapter, listeners[place], connections))
    service.log.close()
    os._exit(0)  # A thread may be in the middle of a long search.


async def _serve(
    service: Service, adapter: WsgiAdapter, listener: socket.socket, connections: int
) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stopping.set))
    server, timeouts = web.Server(adapter), service.settings.timeouts
    # First, or the clock of a game made at once would seem to have run during the downtime.
    await service.background.start()
    acceptor = Acceptor(
        listener, connections, lambda closed: HttpConnection(server, timeouts, closed)
    )
    parent = multiprocessing.parent_process()
    # If the main process is killed, a worker left behind would keep the port.
    while not stopping.is_set() and (not parent or os.getppid() == parent.pid):
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), 0.25)

    acceptor.close()
    service.waiters.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(GRACE_SECONDS):
            await _close_sockets(adapter)
            server.pre_shutdown()
            await server.shutdown(GRACE_SECONDS)


async def _close_sockets(adapter: WsgiAdapter) -> None:
    """Sockets that follow a game close by themselves. Close those that have yet to say hello."""
    for _ in range(10):
        if adapter.sockets:
            await asyncio.sleep(0.05)
    await asyncio.gather(*(each.close(RESTART) for each in adapter.sockets))
