"""Connections to the service, by the HTTP and WebSocket clients that come with Locust."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import gevent
import msgspec
import websocket
from geventhttpclient import HTTPClient
from geventhttpclient.connectionpool import ConnectionPool
from geventhttpclient.response import HTTPParseError

from sevens_cli.loadtest.access import extra_headers, proxy_for
from sevens_engine.text import printable

T = TypeVar("T")

NO_ANSWER = 0
"""Stands for the HTTP status of a request that got no response."""
_HANDSHAKE = {"suppress_origin": True, "redirect_limit": 0}


class Problem(msgspec.Struct):
    """The API's error object."""

    status: int
    code: str
    detail: str


class Failure(Exception):
    """A request that did not succeed: the API's error, or a transport error in the same form."""

    def __init__(self, status: int, code: str, detail: str, retry_after: int = 0) -> None:
        super().__init__(code)
        self.status, self.retry_after = status, retry_after
        self.code, self.detail = printable(code[:300]), printable(detail[:300])
        self.is_outage = status == NO_ANSWER or status >= 500


class Connection:
    """Carries one request at a time. It connects when first used, and again after a failure."""

    def __init__(self, url: str) -> None:
        self._url, self._prefix = url.rstrip("/"), urlsplit(url).path.rstrip("/")
        headers = {"User-Agent": "sevens-loadtest", "Content-Type": "application/json"}
        self._client = HTTPClient.from_url(
            url,
            headers=headers | extra_headers(),
            block_size=65_536,
            connection_timeout=None,  # `send` limits the whole request.
            network_timeout=None,
            ssl_context_factory=_ssl_context,
            **proxy_for(url),
        )
        self.close = self._client.close

    def send(
        self, target: str, shape: type[T], seconds: float, body: object = None, headers: Any = None
    ) -> tuple[T, int]:
        """The answer to a target such as `GET /readyz`, and its size. Raises `Failure`."""
        method, path = target.split()
        payload = None if body is None else msgspec.json.encode(body)
        with transport_errors(seconds):
            response = self._client.request(method, self._prefix + path, payload, headers)
            content = response.read()
        if (status := response.get_code()) >= 300:
            raise _error_response(status, content, str(response.get("retry-after", "")))
        return decode(content, shape), len(content)

    def open_socket(self, path: str) -> Any:
        """A new WebSocket, made with the same certificates, headers and proxy as a request."""
        pool, headers = self._client._connection_pool, extra_headers()
        sock = pool._create_socket()
        if self._client.use_proxy and not self._client.ssl:
            pool._setup_proxy(sock)  # The pool makes a tunnel only for TLS.
        # Validating UTF-8 is slow, and decoding the JSON does it again.
        opened: Any = websocket.WebSocket(skip_utf8_validation=True)
        url, host = re.sub("(?i)^http", "ws", self._url + path), headers.pop("Host", None)
        try:
            opened.connect(url, socket=sock, host=host, header=headers, **_HANDSHAKE)
        except websocket.WebSocketBadStatusException as error:
            raise _error_response(error.status_code, error.resp_body or b"", "") from None
        return opened


@contextmanager
def transport_errors(seconds: float | None) -> Iterator[None]:
    """Raise `Failure` if the block takes longer than this, or its connection fails."""
    try:
        with gevent.Timeout(seconds, TimeoutError):
            yield
    except (TimeoutError, websocket.WebSocketTimeoutException):
        raise Failure(NO_ANSWER, "timeout", f"No answer came in {seconds} s.") from None
    # The HTTP client raises `RuntimeError` when a proxy refuses a tunnel.
    except (OSError, HTTPParseError, RuntimeError, websocket.WebSocketException) as error:
        raise Failure(NO_ANSWER, "connection_failed", _cause(error)) from None


def decode(content: bytes, shape: type[T]) -> T:
    """A success's JSON. Raises `Failure` unless it has this shape."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Failure(200, "bad_answer", f"The answer is not the API's: {error}.") from None


def _is_socket_alive(pool: ConnectionPool, sock: Any) -> bool:
    """Whether an idle socket is still open. A server may close one, and that is no error."""
    sock.setblocking(False)
    try:
        sock.recv(1)
    except OSError as error:
        return isinstance(error, BlockingIOError | ssl.SSLWantReadError)
    finally:
        sock.setblocking(True)
    return False


# The pool's own check uses `select`, so past descriptor 1,024 it reconnects for every request.
ConnectionPool._is_socket_alive = _is_socket_alive  # type: ignore[method-assign,assignment]


@cache
def _ssl_context(cafile: str) -> ssl.SSLContext:
    """The system's certificates, or `SSL_CERT_FILE`'s. Loading them is too slow to repeat."""
    return ssl.create_default_context()


def _error_response(status: int, content: bytes, retry_after: str) -> Failure:
    seconds = int(retry_after) if re.fullmatch("[0-9]{1,5}", retry_after) else 0
    with suppress(Failure):
        problem = decode(content, Problem)
        return Failure(status, problem.code, problem.detail, seconds)
    detail = f"The answer was HTTP {status}, and not one of the API's errors."
    return Failure(status, f"http_{status}", detail, seconds)


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"Its certificate is not trusted: {error.verify_message.rstrip('.')}."
    if isinstance(error, ssl.SSLError):
        return f"TLS failed with {error.reason}."
    text = str(getattr(error, "strerror", None) or error or type(error).__name__)
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
