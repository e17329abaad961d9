"""One HTTP connection to the service, read by the parser under Locust's `FastHttpUser`.

That client's pool checks sockets with `select`, so past 1,024 it reconnects for every request.
"""

import re
import ssl
import time
from collections.abc import Mapping
from functools import cache
from typing import TypeVar
from urllib.parse import urlsplit

import gevent
import msgspec
from gevent import socket
from geventhttpclient.response import HTTPParseError, HTTPSocketResponse

from sevens_engine.text import printable

T = TypeVar("T")

IDLE_SECONDS = 0.5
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

    @property
    def is_retryable(self) -> bool:
        """Whether the same request is worth sending again."""
        return self.is_outage or self.status == 429


class Connection:
    """Carries one request at a time. It connects when first used, and again after a failure."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._prefix = self._url.path.rstrip("/")
        self._socket: socket.socket | None = None
        self._used_at = 0.0
        self.bytes_read = 0
        """The size of the latest answer's body."""

    def send(
        self,
        method: str,
        path: str,
        shape: type[T],
        seconds: float,
        body: object = None,
        headers: Mapping[str, str] = {},
    ) -> T:
        """The answer, if it is a success of this shape and comes in time. Raises `Failure`."""
        request = self._request(method, path, body, headers)
        try:
            with gevent.Timeout(seconds, TimeoutError):
                sock = self._open()
                sock.sendall(request)
                response = HTTPSocketResponse(sock, block_size=65_536, method=method)
                content = response.read()
        except BaseException as error:
            self.close()  # Its answer may yet come, and be taken for the next request's.
            if isinstance(error, TimeoutError):
                raise Failure(NO_ANSWER, "timeout", f"No answer came in {seconds:g} s.") from None
            if isinstance(error, OSError | HTTPParseError):
                raise Failure(NO_ANSWER, "connection_failed", _cause(error)) from None
            raise
        if response.should_close():
            self.close()
        self._used_at, self.bytes_read = time.monotonic(), len(content)
        status = response.get_code()
        if status >= 300:
            raise _error_response(status, content, str(response.get("retry-after", "")))
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Failure(status, "bad_answer", f"The answer is not the API's: {error}.") from None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _request(self, method: str, path: str, body: object, headers: Mapping[str, str]) -> bytes:
        payload = b"" if body is None else msgspec.json.encode(body)
        lines = [
            f"{method} {self._prefix}{path} HTTP/1.1",
            f"Host: {self._url.netloc}",
            "User-Agent: sevens-loadtest",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        if payload:
            lines += "Content-Type: application/json", f"Content-Length: {len(payload)}"
        return "\r\n".join(lines).encode() + b"\r\n\r\n" + payload

    def _open(self) -> socket.socket:
        was_idle = time.monotonic() - self._used_at > IDLE_SECONDS
        if self._socket and was_idle and _is_closed_by_peer(self._socket):
            self.close()  # A server may do that to an idle connection, and it is no error.
        if not self._socket:
            host, is_tls = self._url.hostname, self._url.scheme == "https"
            self._socket = socket.create_connection(
                (host, self._url.port or (443 if is_tls else 80))
            )
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if is_tls:
                self._socket = _ssl_context().wrap_socket(self._socket, server_hostname=host)
        return self._socket


def _is_closed_by_peer(sock: socket.socket) -> bool:
    sock.setblocking(False)
    try:
        sock.recv(1)
    except OSError as error:
        return not isinstance(error, BlockingIOError | ssl.SSLWantReadError)
    finally:
        sock.setblocking(True)
    return True


@cache
def _ssl_context() -> ssl.SSLContext:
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
