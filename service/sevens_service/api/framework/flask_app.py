"""Flask, with async views on the service's event loop."""

from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from flask import Flask

from sevens_service.concurrency import wait_for


class SevensFlask(Flask):
    """The application's class."""

    def __init__(self) -> None:
        super().__init__("sevens_service", static_folder=None)
        self.url_map.strict_slashes = self.url_map.merge_slashes = False
        self.url_map.redirect_defaults = False
        # Every decorator of a view calls this on every request.
        self.ensure_sync = lru_cache(1024)(self.ensure_sync)  # type: ignore[method-assign]

    def async_to_sync(self, func: Callable[..., Coroutine[Any, Any, Any]]) -> Callable[..., Any]:
        """Run `async def` views on the service's event loop."""
        return lambda *args, **kwargs: wait_for(func(*args, **kwargs))
