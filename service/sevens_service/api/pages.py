"""What a browser is sent: the web table, the spec and its try-it page. Nothing is from a CDN."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, current_app, send_from_directory

blp = Blueprint("pages", __name__)

_TABLE = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).parent / "docs"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " form-action 'self'; frame-ancestors 'none'"
)


@blp.get("/", defaults={"name": "index.html"})
@blp.get("/web/<path:name>", endpoint="table_file")
def table(name: str) -> Response:
    """The web table."""
    return _send(_TABLE, name)


@blp.get("/docs", defaults={"name": "index.html"})
@blp.get("/docs/<name>", endpoint="docs_file")
def docs(name: str) -> Response:
    """Our page, and the files of Swagger UI, which sets styles inline."""
    folder = _DOCS if name in ("index.html", "start.js") else _SWAGGER_UI
    return _send(folder, name, f"{_POLICY}; style-src 'self' 'unsafe-inline'")


@blp.get("/openapi.json")
def openapi() -> Response:
    """The spec."""
    return Response(current_app.extensions["openapi.json"], content_type="application/json")


def _send(folder: Path, name: str, policy: str = _POLICY) -> Response:
    # Some systems' tables of types get scripts wrong, and browsers then refuse them.
    mimetype = "text/javascript" if name.endswith(".js") else None
    response = send_from_directory(folder, name, mimetype=mimetype)
    response.headers["Content-Security-Policy"] = policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
