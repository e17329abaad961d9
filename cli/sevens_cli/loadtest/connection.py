"""A connection to the service, on the HTTP client under Locust's `FastHttpUser`."""

import re
import ssl
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import gevent
import msgspec
from geventhttpclient import HTTPClient
from geventhttpclient.connectionpool import ConnectionPool
from geventhttpclient.response import HTTPParseError

from sevens_engine.text import printable

T = TypeVar("T")

NO_ANSWER = 0
"""Stands for the HTTP status of a request that got no response."""


class Problem(msgspec.Struct):
    """The API's error object."""

    status: int
    code: str
    detail: str


class Failure(Exception):
    """A request that did not succeed: the API's error, or a transport error in the same form."""

    def __init__(self, status: int, code: str, detail: str, retry_after: int = 0) -> None:
        super().__init__(code)
        self.status = status
        self.code = printable(code[:300])
        self.detail = printable(detail[:300])
        self.retry_after = retry_after

    @property
    def is_outage(self) -> bool:
        return self.status == NO_ANSWER or self.status >= 500


class Connection:
    """Carries one request at a time. It connects when first used, and again after a failure."""

    def __init__(self, url: str) -> None:
        self._prefix = urlsplit(url).path.rstrip("/")
        self._client = HTTPClient.from_url(
            url,
            headers={"User-Agent": "sevens-loadtest", "Content-Type": "application/json"},
            block_size=65_536,
            connection_timeout=None,  # `send` limits the whole request.
            network_timeout=None,
            ssl_context_factory=_ssl_context,
        )
        self.bytes_read = 0
        """The size of the latest answer's body."""

    def send(
        self, target: str, shape: type[T], seconds: float, body: object = None, headers: Any = None
    ) -> T:
        """The answer to a target such as `GET /readyz`, if it has this shape. Raises `Failure`."""
        method, path = target.split()
        payload = None if body is None else msgspec.json.encode(body)
        try:
            with gevent.Timeout(seconds, TimeoutError):
                response = self._client.request(method, self._prefix + path, payload, headers)
                content = response.read()
        except TimeoutError:
            raise Failure(NO_ANSWER, "timeout", f"No answer came in {seconds:g} s.") from None
        except (OSError, HTTPParseError) as error:
            raise Failure(NO_ANSWER, "connection_failed", _cause(error)) from None
        status, self.bytes_read = response.get_code(), len(content)
        if status >= 300:
            raise _error_response(status, content, str(response.get("retry-after", "")))
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Failure(status, "bad_answer", f"The answer is not the API's: {error}.") from None

    def close(self) -> None:
        self._client.close()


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
    try:
        problem = msgspec.json.decode(content, type=Problem)
    except (msgspec.DecodeError, UnicodeError):
        detail = f"The answer was HTTP {status}, and not one of the API's errors."
        return Failure(status, f"http_{status}", detail, seconds)
    return Failure(status, problem.code, problem.detail, seconds)


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"Its certificate is not trusted: {error.verify_message.rstrip('.')}."
    if isinstance(error, ssl.SSLError):
        return f"TLS failed with {error.reason}."
    text = str(getattr(error, "strerror", None) or error or type(error).__name__)
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
