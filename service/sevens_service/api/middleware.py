"""What every request gets, outside Flask where it is cheapest: an id, CORS, a count, a log line."""

import re
import time
from collections.abc import Iterable
from random import getrandbits
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from sevens_service.api.parsing import has_unread_body
from sevens_service.wiring import Service

_LOG_ENTRY = "sevens.log"
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")

_NO_SNIFFING = ("X-Content-Type-Options", "nosniff")
_NO_CACHING = ("Cache-Control", "no-store")
_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Location, Retry-After, Idempotent-Replayed, X-Request-ID",
)
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, X-API-Key, X-Request-ID",
    ),
    ("Access-Control-Max-Age", "7200"),
]


def note_for_log(environ: WSGIEnvironment, **fields: str) -> None:
    """Add to this request's log line."""
    environ[_LOG_ENTRY].update(fields)


class Middleware:
    """Logs a request's route, never its path, query or headers, where a token could stray."""

    def __init__(self, app: WSGIApplication, service: Service) -> None:
        self._app = app
        self._log = service.log
        self._metrics = service.metrics
        self._origins = frozenset(service.settings.cors_origins)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = f"{getrandbits(64):016x}"
        entry: dict[str, Any] = {"message": "request", "request_id": request_id, "route": "other"}
        environ[_LOG_ENTRY] = entry
        added = [("X-Request-ID", request_id), _NO_SNIFFING, *self._cors(environ)]
        status, is_stream = 500, False

        def start(status_line: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            nonlocal status, is_stream
            status = int(status_line[:3])
            is_stream = ("Content-Type", "text/event-stream") in headers
            if entry["route"] != "other":  # Pages say for themselves how they may be cached.
                added.append(_NO_CACHING)
            if has_unread_body(environ):  # granian will hang up, and would not say so.
                added.append(("Connection", "close"))
            return start_response(status_line, headers + added, exc_info)

        body: Iterable[bytes]
        if (
            environ["REQUEST_METHOD"] == "OPTIONS"
            and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ
        ):
            start("204 No Content", _PREFLIGHT)
            body = []
        else:
            body = self._app(environ, start)
            if not is_stream:
                body = _whole(body)

        seconds = time.perf_counter() - started
        self._metrics.count_request(entry["route"], status, seconds)
        entry["status"], entry["ms"] = status, int(100_000 * seconds) / 100
        self._log.add("error" if status == 500 else "warning" if status > 500 else "info", entry)
        return body

    def _cors(self, environ: WSGIEnvironment) -> list[tuple[str, str]]:
        if "*" in self._origins:
            return [("Access-Control-Allow-Origin", "*"), _EXPOSED]
        if (origin := environ.get("HTTP_ORIGIN", "")) in self._origins:
            return [("Access-Control-Allow-Origin", origin), _EXPOSED, ("Vary", "Origin")]
        return [("Vary", "Origin")]


def _whole(body: Iterable[bytes]) -> list[bytes]:
    """granian sends a list in one write, and anything else as a stream."""
    try:
        return list(body)
    finally:
        if close := getattr(body, "close", None):
            close()
