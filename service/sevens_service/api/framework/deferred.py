"""Responses that are produced on the event loop, after Flask has finished with the request.

A waiter then holds neither a greenlet nor Flask's context, which are most of a request's memory.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing
from typing import Any, TypeAlias
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Response

from sevens_service.api.framework.errors import error_response
from sevens_service.concurrency import wait_for

Parts: TypeAlias = AsyncGenerator[Response | bytes]
"""A response, and then any further chunks of its body."""


class AsyncBody:
    """A WSGI body that our server iterates on the event loop, and any other on its own thread."""

    __slots__ = ("chunks",)

    def __init__(self, chunks: AsyncGenerator[bytes]) -> None:
        self.chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        while (chunk := wait_for(anext(self.chunks, None))) is not None:
            yield chunk

    def close(self) -> None:
        wait_for(self.chunks.aclose())


class DeferredResponse(Response):
    """A response whose status is not yet known. An error before its first part is its answer."""

    default_mimetype = None

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self._parts = parts

    @classmethod
    def of(cls, respond: Callable[[], Awaitable[Response]]) -> "DeferredResponse":
        """The response that a coroutine function will return."""

        async def parts() -> Parts:
            yield await respond()

        return cls(parts())

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        # Headers here are those that `after_request` functions have added.
        return AsyncBody(_chunks(self._parts, list(self.headers), environ, start_response))


async def _chunks(
    parts: Parts, added: list[tuple[str, str]], environ: WSGIEnvironment, start: StartResponse
) -> AsyncGenerator[bytes]:
    async with aclosing(parts):
        try:
            response = await anext(parts)
        except Exception as error:
            response = error_response(error, environ)
        assert isinstance(response, Response)
        response.headers.extend(added)
        yield b"".join(response(environ, start))
        if environ["REQUEST_METHOD"] != "HEAD":
            async for chunk in parts:
                assert isinstance(chunk, bytes)
                yield chunk
