"""The async client behind blocking calls, so that one test serves for both clients."""

import inspect
from contextlib import AbstractAsyncContextManager, suppress

from sevens_client import AsyncGame


class Blocking:
    def __init__(self, wrapped, portal):
        self._wrapped, self._portal = wrapped, portal

    def __repr__(self):
        return repr(self._wrapped)

    def __enter__(self):
        return self._settled(self._wrapped.__aenter__())

    def __exit__(self, *details):
        return self._settled(self._wrapped.__aexit__(*details))

    def __iter__(self):
        return self._each(aiter(self._wrapped))

    def close(self):
        return self.aclose()

    def __getattr__(self, name):
        attribute = getattr(self._wrapped, name)
        if name.startswith("_") or not inspect.ismethod(attribute):
            return attribute
        return lambda *args, **kwargs: self._settled(attribute(*args, **kwargs))

    def _settled(self, result):
        if inspect.isawaitable(result):
            return self._settled(self._portal.call(_await, result))
        if inspect.isasyncgen(result):
            return self._each(result)
        is_async = isinstance(result, AsyncGame | AbstractAsyncContextManager)
        return Blocking(result, self._portal) if is_async else result

    def _each(self, generator):
        with suppress(StopAsyncIteration):
            while True:
                yield self._settled(anext(generator))


async def _await(awaitable):
    return await awaitable
