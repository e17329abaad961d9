"""Sending requests: time-outs, retries, errors, and streams that resume."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, TypeAlias

import httpx

from sevens_client import errors
from sevens_client.compat import async_sleep
from sevens_client.errors import SevensError
from sevens_client.generated.api.events import stream_events
from sevens_client.retries import PAUSE, Backoff, is_waiter_limit
from sevens_client.shapes import GameEvent

Request: TypeAlias = dict[str, Any]
"""httpx's arguments, as a generated operation makes them."""

HEARTBEAT_SECONDS = 10
"""The server sends a heartbeat on a stream at least this often."""


class AsyncConnection:
    """The HTTP transport to one server, shared by all its games."""

    def __init__(self, http: httpx.AsyncClient, url: str, timeout: float, retries: int) -> None:
        self._http = http
        self._url = url
        self._timeout = timeout
        self.retries = retries

    async def send(self, request: Request, token: str | None = None) -> Any:
        """The response's body. A retry reuses the idempotency key, so a write applies once."""
        backoff = Backoff(self.retries)
        while True:
            try:
                return await self.send_once(request, token)
            except SevensError as error:
                await async_sleep(backoff.delay_after(error))

    async def send_once(self, request: Request, token: str | None = None) -> Any:
        """The response's body, with no retry."""
        wait = request.get("params", {}).get("wait", 0)
        try:
            response = await self._http.request(**self._with_defaults(request, token, wait))
        except httpx.RequestError as failure:
            raise errors.from_failure(failure) from None
        if response.status_code == httpx.codes.NO_CONTENT:
            return None
        if response.is_success:
            with suppress(ValueError):
                return response.json()
        raise errors.from_response(response)

    async def follow(self, game_id: str, token: str | None, after: int) -> AsyncIterator[GameEvent]:
        """A game's events to its end, over as many connections as that takes."""
        backoff = Backoff(self.retries)
        while True:
            request = stream_events._get_kwargs(game_id, after=after)
            arguments = self._with_defaults(request, token, HEARTBEAT_SECONDS)
            try:
                async with self._http.stream(**arguments) as response:
                    if response.status_code == httpx.codes.NO_CONTENT:
                        return
                    if "text/event-stream" not in response.headers.get("Content-Type", ""):
                        await response.aread()
                        raise errors.from_response(response)
                    backoff = Backoff(self.retries)
                    async for event in _events_in(response):
                        after = event["seq"]
                        yield event
                        if event["type"] == "game_ended":
                            return
                delay = PAUSE
            except httpx.RequestError as failure:
                delay = backoff.delay_after(errors.from_failure(failure))
            except SevensError as error:
                at_limit = is_waiter_limit(error)
                delay = (error.retry_after or PAUSE) if at_limit else backoff.delay_after(error)
            await async_sleep(delay)

    def _with_defaults(self, request: Request, token: str | None, wait: float) -> Request:
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        return request | {
            "url": self._url + request["url"],
            "headers": request.get("headers", {}) | credentials,
            "timeout": httpx.Timeout(self._timeout, read=self._timeout + max(wait, 0)),
        }


async def _events_in(response: httpx.Response) -> AsyncIterator[GameEvent]:
    # Not httpx's lines, which also end at the U+2028 that a player's name may hold.
    unfinished = b""
    async for chunk in response.aiter_bytes():
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield json.loads(line.removeprefix(b"data:"))
