"""Sending requests: time-outs, retries, errors, and streams that resume."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

import httpx

from sevens_client import errors
from sevens_client.aio.pool import AsyncCallersClient, AsyncPool
from sevens_client.concurrency import async_sleep
from sevens_client.errors import SevensError
from sevens_client.request import Request, game_path, given, to_json
from sevens_client.retries import Backoff
from sevens_client.shapes import GameEvent

HEARTBEAT_SECONDS = 10
"""The server sends a heartbeat on a stream at least this often."""


@dataclass(frozen=True, repr=False)
class AsyncSender:
    """Sends requests to one server, for all its games."""

    pool: AsyncPool | AsyncCallersClient
    url: str
    proxy: str | None
    api_key: str | None
    timeout: float
    retries: int
    reconnect_seconds: float
    retry_seconds: float = 0
    """How long a request is retried for, once its `retries` are used up."""

    def patient(self, at_most: float = inf) -> Self:
        """This sender for a long call, whose requests outlast a restart of the server."""
        return replace(self, retry_seconds=min(self.reconnect_seconds, at_most))

    def backoff(self) -> Backoff:
        """The retries of one request."""
        return Backoff(self.retries, self.retry_seconds)

    def url_of(self, path: str) -> httpx.URL:
        """The whole address of a route."""
        return httpx.URL(self.url + path)

    async def send(self, request: Request, token: str | None = None) -> Any:
        """The response's body. A retry reuses the idempotency key, so a write applies once."""
        backoff = self.backoff()
        while True:
            try:
                return await self.send_once(request, token)
            except SevensError as error:
                await async_sleep(backoff.delay_after(error))
            request = replace(request, wait=0)  # A proxy may be cutting long polls short.

    async def send_once(self, request: Request, token: str | None = None) -> Any:
        """The response's body, with no retry."""
        try:
            async with self.pool.client() as http:
                arguments = self._arguments(http, request, token, request.wait)
                response = await http.request(**arguments)
        except httpx.RequestError as failure:
            raise errors.no_answer(failure.request.url, failure) from None
        if response.status_code == httpx.codes.NO_CONTENT:
            return None
        if response.is_success and request.gives_text:
            if response.headers.get("Content-Type", "").startswith("text/plain"):
                return response.text
        elif response.is_success:
            with suppress(ValueError):
                return response.json()
        raise errors.from_response(response)

    async def follow(self, game_id: str, token: str | None, after: int) -> AsyncIterator[GameEvent]:
        """A game's events to its end, over as many connections as that takes."""
        backoff = self.backoff()
        error: SevensError | None
        while True:
            request = Request("GET", game_path(game_id, "/stream"), query={"after": after})
            try:
                async with (
                    self.pool.client() as http,
                    http.stream(
                        **self._arguments(http, request, token, HEARTBEAT_SECONDS)
                    ) as response,
                ):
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

    def _arguments(
        self, http: httpx.AsyncClient, request: Request, token: str | None, silence: float
    ) -> dict[str, Any]:
        """httpx's arguments. The server may stay silent for `silence` past the time-out."""
        url, headers, content = self.url_of(request.path), {}, None
        if token and (url.userinfo or http.auth):
            headers["X-Sevens-Token"] = token  # A proxy's password takes `Authorization`.
        elif token:
            headers["Authorization"] = f"Bearer {token}"
        # With no token, an app's key is what lets it read its own private games.
        if self.api_key and (request.needs_api_key or (request.method == "GET" and not token)):
            headers["X-API-Key"] = self.api_key
        if request.idempotency_key:
            headers["Idempotency-Key"] = request.idempotency_key
        if request.body is not None:
            headers["Content-Type"], content = "application/json", to_json(request.body)
        return {
            "method": request.method,
            "url": url,
            "params": given(**request.query, wait=request.wait or None) or None,
            "headers": headers,
            "content": content,
            "timeout": httpx.Timeout(self.timeout, read=self.timeout + max(silence, 0)),
        }


async def _events_in(response: httpx.Response) -> AsyncIterator[GameEvent]:
    # Not httpx's lines, which also end at the U+2028 that a player's name may hold.
    unfinished = b""
    async for chunk in response.aiter_bytes():
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield json.loads(line.removeprefix(b"data:"))
