"""The HTTP API: one blueprint for each resource."""

from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from flask import Flask, Request
from werkzeug.routing import MapAdapter

from sevens_service.api import (
    apps,
    bulk,
    events,
    games,
    health,
    moves,
    pages,
    positions,
    seats,
    socket,
)
from sevens_service.api.spec import SevensApi
from sevens_service.concurrency import wait_for


class _Flask(Flask):
    def __init__(self) -> None:
        super().__init__("sevens_service", static_folder=None)
        # Every decorator of a view calls this on every request.
        self.ensure_sync = lru_cache(1024)(self.ensure_sync)  # type: ignore[method-assign]

    def async_to_sync(self, func: Callable[..., Coroutine[Any, Any, Any]]) -> Callable[..., Any]:
        """Run `async def` views on the service's event loop."""
        return lambda *args, **kwargs: wait_for(func(*args, **kwargs))

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Flask's own adapter, less its parsing of the host, on which no route depends."""
        if request is None:
            return super().create_url_adapter(request)
        host = request.environ.get("HTTP_HOST") or request.host
        return MapAdapter(
            self.url_map, host, request.root_path, "", request.scheme, request.path, request.method
        )


def build_api() -> Flask:
    """Every route and its OpenAPI document, with no store behind them yet."""
    app = _Flask()
    app.url_map.strict_slashes = app.url_map.merge_slashes = app.url_map.redirect_defaults = False
    api = SevensApi(app)
    for resource in (games, moves, events, seats, positions, bulk, apps, health):
        api.register_blueprint(resource.blp)
    app.register_blueprint(socket.blp)
    app.register_blueprint(pages.blp)
    app.extensions["openapi.json"] = api.document()
    return app


def openapi_document() -> str:
    """The text of `/openapi.json`."""
    document: str = build_api().extensions["openapi.json"]
    return document
