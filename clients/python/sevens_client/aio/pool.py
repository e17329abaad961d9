"""The open HTTP connections to one server."""

import os
import ssl
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from http.cookiejar import CookieJar
from time import monotonic

import httpx

from sevens_client.concurrency import async_current_owner

IDLE_SECONDS = 5
"""How long an unused connection is kept."""


@dataclass(slots=True)
class _Clients:
    """The clients of one process or event loop."""

    closer: AsyncGenerator[None, None]
    opened: set[httpx.AsyncClient] = field(default_factory=set)
    idle: deque[tuple[float, httpx.AsyncClient]] = field(default_factory=deque)
    """Each with the time of its last use, the oldest first."""


class AsyncPool:
    """Lends httpx clients of one connection each. No two processes or event loops share one.

    A connection that crossed a fork would carry one process's answers to another. And httpx's own
    pool checks all its connections for each request, which is slow when many seats are waiting.
    """

    def __init__(self, url: httpx.URL, proxy: str | None) -> None:
        self._proxy = proxy
        self._cookies = CookieJar()
        # Loading the certificates takes as long as dozens of requests, and plain HTTP needs none.
        bare = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls = httpx.create_ssl_context() if url.scheme == "https" else bare
        self._by_owner: dict[Hashable, _Clients] = {}
        self._closed_by: Hashable = None

    @asynccontextmanager
    async def client(self) -> AsyncIterator[httpx.AsyncClient]:
        """A client that nothing else uses until the block ends."""
        clients = await self._own_clients()
        try:
            _, http = clients.idle.pop()
        except IndexError:
            # With a transport given, httpx does not read the environment's proxies itself.
            transport = httpx.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy)
            http = httpx.AsyncClient(transport=transport, cookies=self._cookies)
            clients.opened.add(http)
        try:
            yield http
        finally:
            clients.idle.append((monotonic(), http))
        with suppress(IndexError):  # Other threads may have taken the rest.
            while clients.idle[0][0] < monotonic() - IDLE_SECONDS:
                _, unused = clients.idle.popleft()
                clients.opened.discard(unused)
                await unused.aclose()

    def reopen(self) -> None:
        self._closed_by = None

    async def aclose(self) -> None:
        """Close this process's or event loop's connections, and refuse its further requests."""
        self._closed_by = owner = async_current_owner()
        if clients := self._by_owner.get(owner):
            await clients.closer.aclose()

    async def _own_clients(self) -> _Clients:
        owner = async_current_owner()
        if owner == self._closed_by:
            raise RuntimeError("This client has been closed.")
        if owner not in self._by_owner:
            new = _Clients(self._close_at_end(owner))
            if self._by_owner.setdefault(owner, new) is new:
                await anext(new.closer)
        return self._by_owner[owner]

    async def _close_at_end(self, owner: Hashable) -> AsyncGenerator[None, None]:
        """A generator, because `asyncio.run` closes those that are unfinished before its loop."""
        try:
            yield
        finally:
            for http in [*self._by_owner.pop(owner).opened]:
                await http.aclose()


class AsyncCallersClient:
    """The caller's own httpx client, in the place of a pool. The caller closes it."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http
        self._used_by: int | None = None

    @asynccontextmanager
    async def client(self) -> AsyncIterator[httpx.AsyncClient]:
        self._used_by = self._used_by or os.getpid()
        if self._used_by != os.getpid():
            raise RuntimeError(
                "The `http` client has connections from before a fork, which would mix up the"
                " processes' answers. Make one in each process, or leave `http` out."
            )
        yield self._http
