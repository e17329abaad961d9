"""WSGI middleware that gives every request an id, CORS headers, metrics and a log line."""

import re
import time
from collections.abc import Iterable
from random import getrandbits
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from sevens_service.concurrency import wait_for
from sevens_service.wiring import Service

LOG_ENTRY = "sevens.log"
"""Where a request's log line is kept in the WSGI environment."""
SERVICE = "sevens.service"
"""Where the `Service` is."""

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")

_NO_SNIFFING = ("X-Content-Type-Options", "nosniff")
_NO_CACHING = ("Cache-Control", "no-store")
_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Location, Retry-After, Idempotent-Replayed, X-Request-ID",
)
_OWN_HEADERS = (
    "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, X-API-Key, X-Request-ID,"
    " X-Sevens-Token"
)
_HEADER_NAMES = re.compile(r"[\w!#$%&'*+.^`|~, -]+", re.ASCII)


def _preflight(environ: WSGIEnvironment) -> list[tuple[str, str]]:
    """Allows any header that a page asks to send, since tracing libraries add their own."""
    asked = environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS", "")
    allowed = f"{_OWN_HEADERS}, {asked}" if _HEADER_NAMES.fullmatch(asked) else _OWN_HEADERS
    return [
        ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
        ("Access-Control-Allow-Headers", allowed),
        ("Access-Control-Max-Age", "7200"),
        ("Vary", "Access-Control-Request-Headers"),
    ]


def note_for_log(environ: WSGIEnvironment, **fields: str) -> None:
    """Add to this request's log line."""
    environ[LOG_ENTRY].update(fields)


def record_request(service: Service, entry: dict[str, Any], status: int, started: float) -> None:
    """Count and log a request that has been answered. `started` is from `perf_counter`."""
    seconds = time.perf_counter() - started
    service.metrics.count_request(entry["route"], status, seconds)
    entry["status"], entry["ms"] = status, int(100_000 * seconds) / 100
    service.log.add("error" if status == 500 else "warning" if status > 500 else "info", entry)


class Middleware:
    """Logs a request's route, never its path, query or headers, which could hold a token."""

    def __init__(self, app: WSGIApplication, service: Service) -> None:
        self._app = app
        self._service = service
        self._origins = frozenset(service.settings.cors_origins)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not self._service.background.is_started:
            # Under a plain WSGI server, only a request shows that this process is a worker.
            wait_for(self._service.background.start())
        started = time.perf_counter()
        environ.pop("HTTP_UPGRADE", None)  # It is for the server. Werkzeug would route by it.
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = f"{getrandbits(64):016x}"
        entry = {"message": "request", "request_id": request_id, "route": "other"}
        environ[LOG_ENTRY], environ[SERVICE] = entry, self._service

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            headers = [*headers, ("X-Request-ID", request_id), _NO_SNIFFING, *self._cors(environ)]
            if entry["route"] != "other":  # Pages say for themselves how they may be cached.
                headers.append(_NO_CACHING)
            record_request(self._service, entry, int(status[:3]), started)
            return start_response(status, headers, exc_info)

        is_options = environ["REQUEST_METHOD"] == "OPTIONS"
        if is_options and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            start("204 No Content", _preflight(environ))
            return []
        return self._app(environ, start)

    def _cors(self, environ: WSGIEnvironment) -> list[tuple[str, str]]:
        if "*" in self._origins:
            return [("Access-Control-Allow-Origin", "*"), _EXPOSED]
        if (origin := environ.get("HTTP_ORIGIN", "")) in self._origins:
            return [("Access-Control-Allow-Origin", origin), _EXPOSED, ("Vary", "Origin")]
        return [("Vary", "Origin")]
