"""The async client behind blocking calls, so that one test serves for both clients."""

import inspect
from contextlib import suppress

from sevens_client import AsyncGame


class Blocking:
    def __init__(self, wrapped, portal):
        self._wrapped, self._portal = wrapped, portal

    def __repr__(self):
        return repr(self._wrapped)

    def __getattr__(self, name):
        attribute = getattr(self._wrapped, name)
        if not inspect.ismethod(attribute):
            return attribute
        return lambda *args, **kwargs: self._settled(attribute(*args, **kwargs))

    def _settled(self, result):
        if inspect.isawaitable(result):
            return self._settled(self._portal.call(_await, result))
        if inspect.isasyncgen(result):
            return self._each(result)
        return Blocking(result, self._portal) if isinstance(result, AsyncGame) else result

    def _each(self, generator):
        with suppress(StopAsyncIteration):
            while True:
                yield self._settled(anext(generator))


async def _await(awaitable):
    return await awaitable
