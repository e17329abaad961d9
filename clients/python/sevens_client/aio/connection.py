"""Sending requests: time-outs, retries, errors, and streams that resume."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self, TypeAlias

import httpx

from sevens_client import errors
from sevens_client.compat import async_sleep
from sevens_client.errors import SevensError
from sevens_client.generated.api.events import stream_events
from sevens_client.retries import Backoff
from sevens_client.shapes import GameEvent

Request: TypeAlias = dict[str, Any]
"""httpx's arguments, as a generated operation makes them."""

HEARTBEAT_SECONDS = 10
"""The server sends a heartbeat on a stream at least this often."""


@dataclass(frozen=True, repr=False)
class AsyncConnection:
    """The HTTP transport to one server, shared by all its games."""

    http: httpx.AsyncClient
    url: str
    proxy: str | None
    api_key: str | None
    timeout: float
    retries: int
    reconnect_seconds: float
    retry_seconds: float = 0
    """How long a request is retried for, once its `retries` are used up."""

    def patient(self, at_most: float = inf) -> Self:
        """This connection for a long call, whose requests outlast a restart of the server."""
        return replace(self, retry_seconds=min(self.reconnect_seconds, at_most))

    def backoff(self) -> Backoff:
        """The retries of one request."""
        return Backoff(self.retries, self.retry_seconds)

    def url_of(self, path: str) -> httpx.URL:
        """The whole address of a route."""
        return httpx.URL(self.url + path)

    def with_key(self, request: Request) -> Request:
        """The request with the API key, which goes only to the routes that need it."""
        key = {"X-API-Key": self.api_key} if self.api_key else {}
        return request | {"headers": request.get("headers", {}) | key}

    async def send(self, request: Request, token: str | None = None) -> Any:
        """The response's body. A retry reuses the idempotency key, so a write applies once."""
        backoff = self.backoff()
        while True:
            try:
                return await self.send_once(request, token)
            except SevensError as error:
                await async_sleep(backoff.delay_after(error))

    async def send_once(self, request: Request, token: str | None = None) -> Any:
        """The response's body, with no retry."""
        wait = request.get("params", {}).get("wait", 0)
        try:
            response = await self.http.request(**self._with_defaults(request, token, wait))
        except httpx.RequestError as failure:
            raise errors.no_answer(failure.request.url, failure) from None
        if response.status_code == httpx.codes.NO_CONTENT:
            return None
        if response.is_success:
            with suppress(ValueError):
                return response.json()
        raise errors.from_response(response)

    async def follow(self, game_id: str, token: str | None, after: int) -> AsyncIterator[GameEvent]:
        """A game's events to its end, over as many connections as that takes."""
        backoff = self.backoff()
        error: SevensError | None
        while True:
            request = stream_events._get_kwargs(game_id, after=after)
            arguments = self._with_defaults(request, token, HEARTBEAT_SECONDS)
            try:
                async with self.http.stream(**arguments) as response:
                    if response.status_code == httpx.codes.NO_CONTENT:
                        return
                    if "text/event-stream" not in response.headers.get("Content-Type", ""):
                        await response.aread()
                        raise errors.from_response(response)
                    backoff = self.backoff()
                    async for event in _events_in(response):
                        after = event["seq"]
                        yield event
                        if event["type"] == "game_ended":
                            return
                error = None
            except httpx.RequestError as failure:
                error = errors.no_answer(failure.request.url, failure)
            except SevensError as refusal:
                error = refusal
            await async_sleep(backoff.delay_to_resume(error))

    def _with_defaults(self, request: Request, token: str | None, wait: float) -> Request:
        url, headers = self.url_of(request["url"]), dict(request.get("headers", {}))
        if token and (url.userinfo or self.http.auth):
            headers["X-Sevens-Token"] = token  # A proxy's password takes `Authorization`.
        elif token:
            headers["Authorization"] = f"Bearer {token}"
        timeout = httpx.Timeout(self.timeout, read=self.timeout + max(wait, 0))
        return request | {"url": url, "headers": headers, "timeout": timeout}


async def _events_in(response: httpx.Response) -> AsyncIterator[GameEvent]:
    # Not httpx's lines, which also end at the U+2028 that a player's name may hold.
    unfinished = b""
    async for chunk in response.aiter_bytes():
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield json.loads(line.removeprefix(b"data:"))
