"""The HTTP API: one blueprint for each resource."""

from flask import Flask, Request
from werkzeug.routing import MapAdapter

from sevens_service.api import events, games, health, moves, pages, seats
from sevens_service.api.spec import SevensApi


class _Flask(Flask):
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
    app = _Flask("sevens_service", static_folder=None)
    app.url_map.merge_slashes = app.url_map.redirect_defaults = False
    api = SevensApi(app)
    for resource in (games, moves, events, seats, health):
        api.register_blueprint(resource.blp)
    app.register_blueprint(pages.blp)
    app.extensions["openapi.json"] = api.document()
    return app


def openapi_document() -> str:
    """The text of `/openapi.json`."""
    document: str = build_api().extensions["openapi.json"]
    return document
