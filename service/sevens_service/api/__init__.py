"""The HTTP API: one blueprint a resource."""

from flask import Flask

from sevens_service.api import events, games, moves, operations, pages, seats
from sevens_service.api.operation import SeatConverter
from sevens_service.api.spec import SevensApi


def build_api() -> Flask:
    """Every route and its OpenAPI document, with no store behind them yet."""
    app = Flask("sevens_service", static_folder=None)
    app.url_map.merge_slashes = False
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
