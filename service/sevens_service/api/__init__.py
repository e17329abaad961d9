"""The HTTP API: one blueprint a resource."""

from flask import Flask, Request
from werkzeug.routing import MapAdapter

from sevens_service.api import events, games, moves, operations, pages, seats
from sevens_service.api.operation import SeatConverter
from sevens_service.api.spec import SevensApi


class _Flask(Flask):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """No route depends on the host, which Flask would otherwise parse for every request."""
        if request is None:
            return None
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method)


def build_api() -> Flask:
    """Every route and its OpenAPI document, with no store behind them yet."""
    app = _Flask("sevens_service", static_folder=None)
    app.url_map.merge_slashes = app.url_map.redirect_defaults = False
    app.url_map.converters["seat"] = SeatConverter
    api = SevensApi(app)
    for resource in (games, moves, events, seats, operations):
        api.register_blueprint(resource.blueprint)
    app.register_blueprint(pages.blueprint)
    app.extensions["openapi.json"] = api.document()
    return app


def openapi_document() -> str:
    """The text of `/openapi.json`."""
    document: str = build_api().extensions["openapi.json"]
    return document
