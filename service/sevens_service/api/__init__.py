"""The HTTP API: one blueprint for each resource."""

from flask import Flask

from sevens_service.api import (
    apps,
    bulk,
    events,
    games,
    health,
    moves,
    pages,
    positions,
    results,
    seats,
    socket,
)
from sevens_service.api.framework.flask_app import SevensFlask
from sevens_service.api.framework.spec import SevensApi


def build_api() -> Flask:
    """Every route and its OpenAPI document, with no store behind them yet."""
    app = SevensFlask()
    api = SevensApi(app)
    for resource in (games, moves, events, seats, positions, bulk, apps, results, health):
        api.register_blueprint(resource.blp)
    app.register_blueprint(socket.blp)
    app.register_blueprint(pages.blp)
    app.extensions["openapi.json"] = api.document()
    return app


def openapi_document() -> str:
    """The text of `/openapi.json`."""
    document: str = build_api().extensions["openapi.json"]
    return document
