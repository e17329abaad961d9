"""The route of the WebSocket. OpenAPI cannot describe it, so the document has only its messages."""

from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, request

from sevens_service.api.framework import auth, parsing
from sevens_service.api.framework.context import DISCONNECTED
from sevens_service.api.framework.middleware import LOG_ENTRY, SERVICE, note_for_log
from sevens_service.api.framework.responses import CompleteResponse
from sevens_service.api.schemas.requests import EmptySchema
from sevens_service.api.socket_session import SocketSession
from sevens_service.problems import Problem
from sevens_service.scheduling import Job

UPGRADE = "sevens.upgrade"
"""Our server puts a function here, in the WSGI environment of a valid WebSocket handshake.

To accept the socket, call it with a coroutine function that takes a `WebSocket`, and answer 101.
"""

blp = Blueprint("socket", __name__)

_EMPTY = EmptySchema()


@blp.get("/v1/games/<game_id>/socket")
def open_socket(game_id: str) -> Response:
    """Accept a WebSocket. Its first message says who is calling."""
    environ, service = request.environ, request.environ[SERVICE]
    note_for_log(environ, route="openSocket")
    if not _is_allowed(environ, service.settings.cors_origins):
        raise Problem("forbidden", "This page's origin is not in SEVENS_CORS_ORIGINS.")
    if UPGRADE not in environ:
        raise Problem(
            "not_found",
            "This route is a WebSocket. It needs `sevens serve`, a WebSocket client, and any proxy"
            " to pass the Upgrade header on. Without those, use `wait`.",
        )
    parsing.read_query(environ, _EMPTY)
    request_id = environ[LOG_ENTRY]["request_id"]
    creator = auth.identify_if_keyed(environ, service.settings)
    job = Job(creator.counter, environ[DISCONNECTED])
    environ[UPGRADE](SocketSession(service, game_id, request_id, job, creator.app).run)
    return CompleteResponse([], 101)


def _is_allowed(environ: dict[str, Any], origins: tuple[str, ...]) -> bool:
    """Browsers apply no CORS to a WebSocket, so the server checks the page's origin itself."""
    origin = environ.get("HTTP_ORIGIN", "").lower()
    if not origin or "*" in origins or origin in origins:
        return True
    try:
        page = urlsplit(origin)
    except ValueError:
        return False
    default_port = {"http": ":80", "https": ":443"}.get(page.scheme)
    host = environ.get("HTTP_HOST", "").lower()
    return bool(default_port) and host in (page.netloc, f"{page.netloc}{default_port}")
