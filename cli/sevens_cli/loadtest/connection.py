"""One HTTP connection to the service, by the client under Locust's `FastHttpUser`.

Using it directly costs less CPU, and follows no redirect that would carry a key elsewhere.
"""

import re
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import gevent
import msgspec
from geventhttpclient.client import HTTPClient
from geventhttpclient.response import HTTPParseError

T = TypeVar("T")

NO_ANSWER = 0
"""The status of a request that got none."""


class Problem(msgspec.Struct):
    """The API's error object."""

    status: int
    code: str
    detail: str


class Failure(Exception):
    """A request that did not succeed: the API's error, or one of ours in its form."""

    def __init__(self, status: int, code: str, detail: str, retry_after: int = 0) -> None:
        super().__init__(code)
        self.status = status
        self.code = _one_line(code)
        self.detail = _one_line(detail)
        self.retry_after = retry_after

    @property
    def is_outage(self) -> bool:
        return self.status == NO_ANSWER or self.status >= 500

    @property
    def may_clear(self) -> bool:
        """Whether the same request is worth sending again."""
        return self.is_outage or self.status == 429


class Connection:
    """Carries one request at a time. It connects when first used, and again after a failure."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._prefix = re.sub("/+", "/", self._url.path).rstrip("/")
        self._client: HTTPClient | None = None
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
        self.bytes_read = 0
        payload = b"" if body is None else msgspec.json.encode(body)
        try:
            with gevent.Timeout(seconds, TimeoutError):
                response = self._open().request(method, self._prefix + path, payload, dict(headers))
                content = bytes(response.read())
        except BaseException as error:
            self.close()  # Its answer may yet come, and pass for the next request's.
            if isinstance(error, TimeoutError):
                raise Failure(NO_ANSWER, "timeout", f"No answer came in {seconds:g} s.") from None
            if isinstance(error, OSError | HTTPParseError):
                raise Failure(NO_ANSWER, "connection_failed", _cause(error)) from None
            raise
        self.bytes_read = len(content)
        status = response.get_code()
        if status >= 300:
            raise _refusal(status, content, str(response.get("retry-after", "")))
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Failure(status, "bad_answer", f"The answer is not the API's: {error}.") from None

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _open(self) -> HTTPClient:
        if not self._client:
            forever = 86_400  # `send` keeps the time, over the whole request.
            self._client = HTTPClient(
                self._url.hostname or "",
                self._url.port,
                headers={"Content-Type": "application/json", "User-Agent": "sevens-loadtest"},
                block_size=65_536,
                connection_timeout=forever,
                network_timeout=forever,
                ssl=self._url.scheme == "https",
                ssl_context_factory=_trust,
            )
        return self._client


@cache
def _trust(**_: Any) -> ssl.SSLContext:
    """The system's certificates, or `SSL_CERT_FILE`'s. Loading them is too slow to repeat."""
    return ssl.create_default_context()


def _refusal(status: int, content: bytes, retry_after: str) -> Failure:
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


def _one_line(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text[:300])
