"""Listening sockets: opening them, and accepting connections up to a limit."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from sevens_service.settings import StartupError

BACKLOG = 4096
ACCEPTS_PER_TURN = 64
RESERVED_FILES = 200
"""Open files kept from clients, for the store's connections and for pages."""


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """A listening socket for each worker. Raises `StartupError` if the address cannot be had."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        both = family == socket.AF_INET6 and address[0] == "::" and socket.has_dualstack_ipv6()

        def bind(address: tuple[object, ...], shared: bool) -> socket.socket:
            return socket.create_server(
                address, family=family, backlog=BACKLOG, reuse_port=shared, dualstack_ipv6=both
            )

        if workers == 1 or sys.platform != "linux":
            return [bind(address, shared=False)] * workers
        # Linux deals connections out evenly among sockets that share a port. One that does not
        # share shows that no other server has it. It must not listen, or it would reset a caller.
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if family == socket.AF_INET6:
                probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, not both)
            probe.bind(address)
            address = probe.getsockname()
        return [bind(address, shared=True) for _ in range(workers)]
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is already in use. Choose another with --port."
            ) from None
        reason = getattr(error, "strerror", None) or "it is not a host's name"
        raise StartupError(f"Cannot listen on {host!r}, port {port}: {reason}.") from None


def allow_connections(connections: int) -> int:
    """Raise the limit on open files to allow so many. Returns how many it does allow."""
    if sys.platform == "win32":
        return 500
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + RESERVED_FILES
    # macOS reports no hard limit, and then refuses more than its own.
    for files in (10_240, wanted):
        files = files if most == resource.RLIM_INFINITY else min(files, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, files), most))
            allowed = max(allowed, files)
    return max(min(allowed, wanted) - RESERVED_FILES, allowed // 2 if allowed < wanted else 0)


class Acceptor:
    """Accepts connections while there is room. The rest wait in the kernel's listen queue."""

    def __init__(
        self,
        listener: socket.socket,
        capacity: int,
        protocol: Callable[[Callable[[], None]], asyncio.Protocol],
    ) -> None:
        """`protocol` is given a function to call when its connection closes."""
        self._listener = listener
        self._room = capacity
        self._protocol = protocol
        self._loop = asyncio.get_running_loop()
        self._connecting: set[asyncio.Task[None]] = set()
        self._paused = True
        listener.setblocking(False)
        self._resume()

    def close(self) -> None:
        """Accept no more."""
        self._pause()
        self._listener.close()

    def _accept(self) -> None:
        for _ in range(min(ACCEPTS_PER_TURN, self._room)):
            try:
                client, _ = self._listener.accept()
            except (BlockingIOError, ConnectionError):
                break
            except OSError:  # Out of files or memory, for now.
                self._pause()
                self._loop.call_later(1, self._resume)
                break
            self._room -= 1
            self._connecting.add(task := asyncio.create_task(self._connect(client)))
            task.add_done_callback(self._connecting.discard)
        if not self._room:
            self._pause()

    async def _connect(self, client: socket.socket) -> None:
        try:
            await self._loop.connect_accepted_socket(lambda: self._protocol(self._release), client)
        except OSError:
            client.close()
            self._release()

    def _release(self) -> None:
        self._room += 1
        self._resume()

    def _pause(self) -> None:
        if not self._paused:
            self._paused = True
            self._loop.remove_reader(self._listener.fileno())

    def _resume(self) -> None:
        if self._paused and self._room and self._listener.fileno() >= 0:
            self._paused = False
            self._loop.add_reader(self._listener.fileno(), self._accept)
