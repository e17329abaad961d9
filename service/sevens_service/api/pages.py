"""What a browser is sent: the web table, the spec and its try-it page. Nothing is from a CDN."""

from pathlib import Path
from urllib.parse import quote

import flask_swagger_ui
from flask import Blueprint, Response, current_app, jsonify, request, send_from_directory
from werkzeug.exceptions import NotFound

from sevens_service.api.framework.errors import handle_error
from sevens_service.api.framework.spec import under_prefix

blp = Blueprint("pages", __name__)

_TABLE = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).parent / "docs"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " form-action 'self'"
)
_DOCS_POLICY = "frame-ancestors 'none'; style-src 'self' 'unsafe-inline'"
"""Swagger UI sets styles inline."""


@blp.get("/", defaults={"name": "index.html"})
@blp.get("/web/<path:name>", endpoint="table_file")
def table(name: str) -> Response:
    """The web table."""
    if request.root_path and not request.environ.get("PATH_INFO"):
        # The page's links are relative, so its address must end in a slash.
        return Response(status=308, headers={"Location": f"{quote(request.root_path)}/"})
    ancestors = " ".join(current_app.extensions["sevens"].settings.frame_ancestors)
    return _with_policy(_file(_TABLE, name), f"frame-ancestors {ancestors}")


@blp.get("/embed.js", defaults={"name": "embed.js"})
@blp.get("/client.js", defaults={"name": "generated/client.js"})
def module(name: str) -> Response:
    """`<sevens-table>` and the client, which a page on any origin may import."""
    response = _file(_TABLE, name)
    allowed = current_app.extensions["sevens"].settings.cors_origins
    if "*" not in allowed and request.origin not in allowed:  # Or else the middleware adds it.
        response.access_control_allow_origin = "*"
    return response


@blp.get("/index.html")
@blp.get("/web/index.html")
@blp.get("/#<path:fields>")
@blp.get("/index.html#<path:fields>")
def mangled_link(fields: str = "") -> Response:
    """Leads to the table from its file's name, or from a link whose `#` was escaped as `%23`."""
    fragment = f"#{quote(fields, safe='=&')}" if fields else ""
    return Response(status=302, headers={"Location": f"{quote(request.root_path)}/{fragment}"})


@blp.app_errorhandler(NotFound)
def not_found(error: NotFound) -> Response:
    """A browser is sent on to the table, which says so in its language. A program gets JSON."""
    if request.path.startswith("/v1/") or "text/html" not in request.accept_mimetypes.values():
        return handle_error(error)
    table = f"{quote(request.root_path)}/#missing"
    return Response(f'<!doctype html><meta http-equiv="refresh" content="0; url={table}">', 404)


@blp.get("/web/settings.json")
def table_settings() -> Response:
    """What the table must know before it offers a game with strangers."""
    return jsonify(needs_api_key=current_app.extensions["sevens"].settings.needs_api_key)


@blp.get("/docs", defaults={"name": "index.html"})
@blp.get("/docs/<name>", endpoint="docs_file")
def docs(name: str) -> Response:
    """Our page, and the files of Swagger UI."""
    if name == "index.html" and request.path != "/docs":
        # At `/docs/`, the page's relative links are already inside that folder.
        page = (_DOCS / name).read_text(encoding="utf-8").replace('="docs/', '="')
        return _with_policy(Response(page), _DOCS_POLICY)
    folder = _DOCS if name in ("index.html", "start.js") else _SWAGGER_UI
    return _with_policy(_file(folder, name), _DOCS_POLICY)


@blp.get("/openapi.json")
def openapi() -> Response:
    """The spec."""
    document = under_prefix(current_app.extensions["openapi.json"], request.root_path)
    headers = {"Vary": "X-Forwarded-Prefix"}
    return Response(document, headers=headers, content_type="application/json")


def _file(folder: Path, name: str) -> Response:
    # Some systems' tables of types get scripts wrong, and browsers then refuse them.
    mimetype = "text/javascript" if name.endswith(".js") else None
    return send_from_directory(folder, name, mimetype=mimetype)


def _with_policy(response: Response, directives: str) -> Response:
    response.headers["Content-Security-Policy"] = f"{_POLICY}; {directives}"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
